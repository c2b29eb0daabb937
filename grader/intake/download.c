#include "intake/download.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "intake/hand_in.h"
#include "intake/items.h"
#include "intake/survey.h"
#include "system/fields.h"
#include "system/jobs.h"
#include "system/utf8.h"

enum {
    SURVEY_CPU_SECONDS = 30,
    SURVEY_MIB = 2048,
    BATCH = 32,
    /* A lab with fewer than one answer for this many of the commonest lab's is not graded. */
    RARE_ONE_IN = 10,
};

typedef struct {
    Surveyor surveyor;
    const Attempts *attempts;
    size_t first;
} Surveys;

static json_t *survey_job(const void *context, size_t index) {
    const Surveys *surveys = context;
    setrlimit(RLIMIT_CPU, &(struct rlimit){SURVEY_CPU_SECONDS, SURVEY_CPU_SECONDS});
#ifndef __SANITIZE_ADDRESS__
    setrlimit(RLIMIT_DATA, &(struct rlimit){(rlim_t)SURVEY_MIB << 20, (rlim_t)SURVEY_MIB << 20});
#endif
    return survey_attempt(&surveys->surveyor, surveys->attempts->listing,
                          &surveys->attempts->list.items[surveys->first + index]);
}

static size_t batch_size(const Attempts *attempts, size_t batch) {
    return MIN_OF(attempts->list.count - batch * BATCH, (size_t)BATCH);
}

static json_t *batch_job(const void *context, size_t index) {
    const Surveys *surveys = context;
    json_t *batch = json_object();
    for (size_t i = 0; i < batch_size(surveys->attempts, index); i++)
        json_array_append_new(field_array(batch, "surveys"),
                              survey_job(surveys, index * BATCH + i));
    return batch;
}

/* Students made these files, so they are read in child processes, with limits on time and
 * memory. Forking costs more the larger the class is, so each child takes a batch of attempts.
 * If a batch fails, each of its attempts is tried again in a process of its own. */
static json_t *survey_all(const Attempts *attempts, const DownloadRequest *request) {
    Surveys surveys = {surveyor_open(request->course, request->blobs), attempts};
    json_t *batches =
        jobs_run(batch_job, &surveys, (attempts->list.count + BATCH - 1) / BATCH, request->jobs);
    json_t *all = json_array();
    EACH_JSON(batch, batches) {
        surveys.first = batch_index * BATCH;
        json_t *found =
            json_is_object(batch)
                ? json_incref(json_object_get(batch, "surveys"))
                : jobs_run(survey_job, &surveys, batch_size(attempts, batch_index), request->jobs);
        json_array_extend(all, found);
        json_decref(found);
    }
    json_decref(batches);
    surveyor_close(&surveys.surveyor);
    return all;
}

static json_t *found_for(const json_t *survey, const char *lab) {
    return json_object_get(json_object_get(survey, "labs"), lab);
}

static bool is_skeleton(const json_t *found) {
    return field_equals(found, "claim", "skeleton");
}

static bool is_offered(const DownloadRequest *request, const char *lab) {
    return !request->offered || fields_contain(request->offered, lab);
}

typedef bool (*Counts)(const json_t *found);

static size_t count_for(const json_t *surveys, const char *lab, Counts counts) {
    size_t count = 0;
    EACH_JSON(survey, surveys)
        count += counts(found_for(survey, lab));
    return count;
}

/* The lab with the most answers, or the later of two with as many; null if none has any. */
static const char *commonest_lab(const json_t *surveys, const DownloadRequest *request,
                                 Counts counts) {
    const char *commonest = NULL;
    size_t most = 1;
    for (size_t i = 0; i < request->course->labs.count; i++) {
        const char *lab = request->course->labs.items[i].id;
        size_t count = is_offered(request, lab) ? count_for(surveys, lab, counts) : 0;
        if (count >= most) {
            commonest = lab;
            most = count;
        }
    }
    return commonest;
}

/* Lists the labs that the download is for, and returns the commonest. A rare lab is left out, since
 * one student who works ahead must not make all the others `missing`. */
static const char *add_labs(json_t *download, const json_t *surveys, const DownloadRequest *request,
                            Counts counts) {
    const char *commonest = commonest_lab(surveys, request, counts);
    size_t most = commonest ? count_for(surveys, commonest, counts) : 0;
    bool is_one_assignment = !field_equals(download, "layout", LAYOUT_PLAIN);
    for (size_t i = 0; i < request->course->labs.count; i++) {
        const char *lab = request->course->labs.items[i].id;
        size_t count = count_for(surveys, lab, counts);
        if (count == 0)
            continue;
        if (!is_offered(request, lab))
            field_add_note(download, "other-lab",
                           "files for %s were not graded: the course file does not list it", lab);
        else if (is_one_assignment && count * RARE_ONE_IN < most)
            field_add_note(download, "other-lab",
                           "files for %s were not graded: only %zu came; give --lab to grade them",
                           lab, count);
        else
            field_add_text(download, "labs", lab);
    }
    return commonest;
}

static const char *choose_labs(json_t *download, const json_t *surveys,
                               const DownloadRequest *request) {
    if (request->only) {
        field_add_text(download, "labs", request->only->id);
        return request->only->id;
    }
    const char *commonest = add_labs(download, surveys, request, hand_in_is_answer);
    return commonest ? commonest : add_labs(download, surveys, request, is_skeleton);
}

static json_t *hand_in_of(const Attempt *attempt, const json_t *survey, const char *lab,
                          bool is_sole_lab) {
    json_t *hand_in = json_pack("{ss}", "lab", lab);
    json_object_update(hand_in, found_for(survey, lab));
    json_object_update(hand_in, attempt->facts);
    json_object_set(hand_in, "written", json_object_get(survey, "written"));
    json_object_set(hand_in, "upload", json_object_get(survey, "upload"));
    if (json_is_string(survey))
        field_set_text(hand_in, "problem",
                       "reading its files failed, or took too much time or memory");
    const json_t *files = hand_in_files(hand_in);
    if (files && !is_sole_lab && field_equals(hand_in, "claim", "unknown"))
        field_set_text(
            hand_in, "problem",
            path_format("%s matches no lab", field_text(json_array_get(files, 0), "name")).text);
    return hand_in;
}

/* Whether the attempt is a student's. A file that lies among the students' folders and is not
 * CUDA, such as a roster, is nobody's unless it holds something to grade. */
static bool is_a_students(const Attempt *attempt, const json_t *survey) {
    const char *lab;
    json_t *found;
    json_object_foreach(json_object_get(survey, "labs"), lab, found)
        if (!hand_in_is_empty(found))
            return true;
    return !attempt->is_loose || json_is_string(survey);
}

static const char *layout_of(const Attempts *attempts, const Attempt *attempt) {
    return attempt->is_stray ? LAYOUT_PLAIN : attempts->layout;
}

/* An answer to a lab that is not graded from this download is still a reason not to give a 0. */
static void add_passed_over(json_t *download, const Attempts *attempts, const Attempt *attempt,
                            const json_t *survey) {
    const char *lab;
    json_t *found;
    json_object_foreach(json_object_get(survey, "labs"), lab, found)
        if (hand_in_is_answer(found) && !fields_contain(json_object_get(download, "labs"), lab))
            json_array_append_new(field_array(download, "passed_over"),
                                  json_pack("{ss ss sO* ss}", "lab", lab, "layout",
                                            layout_of(attempts, attempt), "submitters",
                                            json_object_get(attempt->facts, "submitters"),
                                            "content", hand_in_content(found).hex));
}

static bool answers_any_of(const json_t *survey, const json_t *labs) {
    EACH_JSON(id, labs)
        if (hand_in_is_answer(found_for(survey, json_string_value(id))))
            return true;
    return false;
}

/* A hand-in is incidental if the student did not hand it in as their answer to that lab: it came
 * with the assignment for `main_lab`, or is the skeleton, or is left over in another lab's file. */
static void add_attempt(json_t *download, const Attempts *attempts, const Attempt *attempt,
                        const json_t *survey, const char *main_lab) {
    const json_t *labs = json_object_get(download, "labs");
    bool is_one_assignment = strcmp(attempts->layout, LAYOUT_PLAIN) != 0;
    EACH_JSON(id, labs) {
        const char *lab = json_string_value(id);
        json_t *hand_in = hand_in_of(attempt, survey, lab, json_array_size(labs) == 1);
        field_set_text(hand_in, "layout", layout_of(attempts, attempt));
        bool came_along = is_one_assignment && strcmp(lab, main_lab) != 0;
        if (came_along || is_skeleton(hand_in) || field_equals(hand_in, "claim", "leftover"))
            json_object_set_new(hand_in, "incidental", json_true());
        if (hand_in_is_empty(hand_in) && answers_any_of(survey, labs))
            json_object_set_new(hand_in, "has_other_lab", json_true());
        json_array_append_new(field_array(download, "hand_ins"), hand_in);
    }
}

static void add_hand_ins(json_t *download, const Attempts *attempts, const json_t *surveys,
                         const char *main_lab) {
    json_t *unclaimed = json_array();
    for (size_t i = 0; i < attempts->unclaimed.count; i++)
        json_array_append_new(unclaimed, utf8_json(attempts->unclaimed.items[i]));
    size_t students = 0;
    EACH_JSON(survey, surveys) {
        const Attempt *attempt = &attempts->list.items[survey_index];
        if (!is_a_students(attempt, survey)) {
            for (size_t i = 0; i < attempt->files.count; i++)
                json_array_append_new(unclaimed, utf8_json(attempt->files.items[i].name));
            continue;
        }
        students++;
        if (attempt->is_stray && attempt->files.count > 0)
            field_add_note(download, "stray", "%s is not named as the rest are; it was graded",
                           attempt->files.items[0].member->name);
        add_passed_over(download, attempts, attempt, survey);
        add_attempt(download, attempts, attempt, survey, main_lab);
    }
    json_object_set_new(download, "attempts", json_integer((json_int_t)students));
    EACH_JSON(name, unclaimed)
        field_add_note(download, "unclaimed", "%s is no student's, and was not graded",
                       json_string_value(name));
    json_decref(unclaimed);
}

static void note_foreign_files(json_t *download, const json_t *surveys) {
    size_t count = 0;
    const char *example = NULL;
    EACH_JSON(survey, surveys) {
        if (!*field_text(survey, "foreign"))
            continue;
        if (!example)
            example = field_text(survey, "foreign");
        count++;
    }
    if (example)
        field_add_note(download, "other-lab",
                       "files such as %s, in %zu of the hand-ins, fit no lab here; if they are for "
                       "a lab of your own, grade inside that course",
                       example, count);
}

json_t *download_read(const Attempts *attempts, const DownloadRequest *request, Error *error) {
    json_t *surveys = survey_all(attempts, request);
    EACH_JSON(survey, surveys)
        if (*field_text(survey, "fault")) {
            SET_FIELD(error->message, "%s", field_text(survey, "fault"));
            json_decref(surveys);
            return NULL;
        }
    json_t *download =
        json_pack("{so ss sb}", "path", utf8_json(attempts->listing->origin.text), "layout",
                  attempts->layout, "is_folder", !attempts->listing->spool);
    add_hand_ins(download, attempts, surveys, choose_labs(download, surveys, request));
    note_foreign_files(download, surveys);
    json_decref(surveys);
    return download;
}
