#include "class/written_lateness.h"

#include <string.h>

#include "class/written.h"
#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "report/phrases.h"
#include "score/rescore.h"
#include "system/fields.h"

/* ---- When they came. */

/* One of hand_in_written_versions, and the submission that has it. */
typedef struct {
    const Submission *submission;
    json_t *version;
} Arrival;

static Digest words_of(const AnswerForm *form, const json_t *files) {
    Responses responses = responses_read(form, files);
    Digest words = responses_to(&responses, WRITTEN_WHOLE, NULL);
    responses_free(&responses);
    return words;
}

/* Only this lab's section is compared, since answers.md grows with each later lab. */
static bool say_the_same(const Enrolments *enrolments, const json_t *files, const json_t *others) {
    if (json_equal(files, others))
        return true;
    const Class *class = enrolments->class;
    AnswerForm form = answer_form_of(class, policy_for(&class->policy, enrolments->lab->id));
    bool are_same = strcmp(words_of(&form, files).hex, words_of(&form, others).hex) == 0;
    answer_form_free(&form);
    return are_same;
}

/* Whether the submission had this version from the start, and did not gain it later. */
static bool is_original(const Arrival *arrival) {
    return field_number(arrival->version, "sequence") <=
           field_number(arrival->submission->hand_in, "sequence");
}

static bool is_earlier(const Arrival *a, const Arrival *b, const char *zone) {
    int order = submission_proven_order(a->submission, b->submission, zone);
    if (order != 0)
        return order < 0;
    return field_number(a->version, "sequence") < field_number(b->version, "sequence");
}

static const char *time_of(const Arrival *arrival, const Enrolments *enrolments,
                           const Enrolment *enrolment) {
    const char *time = arrival->submission->time;
    if (!is_original(arrival))
        time = enrolments_time_of(enrolments, &arrival->submission->submitter, arrival->version);
    return *time ? time : enrolments_time_of(enrolments, &enrolment->identity, arrival->version);
}

void written_lateness_find(json_t *entry, const Enrolments *enrolments, const Enrolment *enrolment,
                           const Submissions *submissions, const Submission *best) {
    const Policy *policy = &enrolments->class->policy;
    const json_t *counted = json_object_get(entry, "written");
    if (!counted || policy_for(policy, enrolments->lab->id)->written_points == 0)
        return;
    Arrival first = {0};
    bool came_with_code = false;
    for (size_t i = 0; i < submissions->count && !came_with_code; i++) {
        json_t *versions = hand_in_written_versions(submissions->items[i]->hand_in);
        EACH_JSON(version, versions) {
            Arrival arrival = {submissions->items[i], version};
            if (!say_the_same(enrolments, json_object_get(version, "written"), counted))
                continue;
            came_with_code |= arrival.submission == best && is_original(&arrival) &&
                              submission_rank(best) != RANK_NOTHING;
            if (!first.version || is_earlier(&arrival, &first, policy->zone)) {
                json_decref(first.version);
                first = (Arrival){arrival.submission, json_incref(version)};
            }
        }
        json_decref(versions);
    }
    if (first.version && !came_with_code) {
        json_t *found = field_object(entry, "written_arrival");
        field_set_text(found, "submitted", time_of(&first, enrolments, enrolment));
        field_set_text(found, "layout", field_text(first.version, "layout"));
        json_object_set(found, "marked_late", json_object_get(first.version, "marked_late"));
    }
    json_decref(first.version);
}

/* ---- What follows from that. */

static void ask_a_person(json_t *record, const char *why) {
    const json_t *part = rescore_part(record, RESCORE_WRITTEN_PART);
    bool is_decided = json_object_get(record, "override") || json_object_get(part, "override");
    bool earned_nothing = record_has_score(part) && field_number(part, "score") == 0;
    bool has_other_reason = !record_has_score(record) && !phrase_awaits_marks(record);
    if (is_decided || earned_nothing || has_other_reason)
        return;
    rescore_withhold(
        record,
        path_format("%s; set their points with `grader override --part written`", why).text);
}

static void apply_days(const json_t *entry, unsigned days, const LateRule *rule, json_t *record) {
    unsigned code_days = (unsigned)field_whole(entry, "late_days");
    if (days <= code_days)
        return;
    Phrase late =
        phrase_format("the written answers came %u %s late", days, days > 1 ? "days" : "day");
    double percent = late_percent(rule, days), code_percent = 0;
    if (code_days > 0)
        code_percent = late_percent(rule, code_days);
    field_add_note(record, "late", "%s; the penalty for that is %g%%, and the lab is charged %g%%",
                   late.text, percent, code_percent);
    if (percent > code_percent)
        ask_a_person(record, late.text);
}

static bool has_note(const json_t *record, const char *kind) {
    EACH_JSON(note, json_object_get(record, "notes"))
        if (field_equals(note, "kind", kind))
            return true;
    return false;
}

void written_lateness_apply(const json_t *entry, const LabPolicy *lab, json_t *record) {
    const json_t *arrival = json_object_get(entry, "written_arrival");
    if (!arrival)
        return;
    if (*field_text(arrival, "doubt")) {
        ask_a_person(record, path_format("the file of written answers may be late (%s)",
                                         field_text(arrival, "doubt"))
                                 .text);
    } else if (json_object_get(arrival, "late_days")) {
        apply_days(entry, (unsigned)field_whole(arrival, "late_days"), &lab->late, record);
    } else if (field_is_true(arrival, "marked_late")) {
        if (!has_note(record, "late"))
            field_add_note(record, "late",
                           "Canvas marks the written answers late; any penalty is left to Canvas");
    } else if (lab->due && !field_equals(arrival, "layout", LAYOUT_CANVAS) &&
               !has_note(record, "no-time")) {
        field_add_note(record, "written-time",
                       "the written answers came apart from any code, at no known time, so they "
                       "count as on time; if they were late, use `grader override --part written`");
    }
}
