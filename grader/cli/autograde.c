/* `grader autograde DIR`: what a Gradescope autograder runs. */
#include <inttypes.h>
#include <stdlib.h>

#include "class/deadline.h"
#include "class/gradebook.h"
#include "cli/commands.h"
#include "export/gradescope.h"
#include "intake/download.h"
#include "intake/hand_in.h"
#include "report/json_text.h"
#include "score/grade.h"
#include "score/rescore.h"
#include "system/fields.h"

/* Gradescope gives an extension as a member's own due date. A group has the latest of them. */
static bool find_due(const json_t *metadata, time_t *due) {
    json_t *assignments = json_array();
    EACH_JSON(user, json_object_get(metadata, "users"))
        json_array_append(assignments, json_object_get(user, "assignment"));
    json_array_append(assignments, json_object_get(metadata, "assignment"));
    *due = 0;
    EACH_JSON(assignment, assignments) {
        Moment moment;
        Error ignored;
        if (moment_parse(field_text(assignment, "due_date"), &moment, &ignored))
            *due = MAX_OF(*due, moment_last(&moment, NULL));
    }
    json_decref(assignments);
    return *due > 0;
}

static void apply_lateness(json_t *record, const char *home, const LateRule *rule) {
    json_t *metadata =
        json_load_file(path_join(home, "submission_metadata.json").text, JSON_ALLOW_NUL, NULL);
    json_t *entry = json_object();
    field_set_text(entry, "submitted", field_text(metadata, "created_at"));
    time_t due;
    if (find_due(metadata, &due))
        deadline_count_days(entry, due, rule, NULL);
    rescore_late(record, rule, (unsigned)field_number(entry, "late_days"));
    json_decref(entry);
    json_decref(metadata);
}

/* Feedback shows some of the inputs, and a student may submit again. So any change to the answer
 * changes the seed, while the same answer always gets the same one. */
static uint64_t seed_for(const Source *source, const char *home) {
    enum {
        HEX_DIGITS = 13 /* 52 bits */
    };
    Digest digest = {0};
    file_add_to_digest(&digest, path_join(home, "source/" GRADESCOPE_SECRET_FILE).text);
    for (size_t i = 0; i < source->files.count; i++) {
        digest_add_string(&digest, source->files.items[i].name);
        digest_add_string(&digest, source->files.items[i].digest.hex);
    }
    return strtoull(digest.hex + DIGEST_LENGTH - HEX_DIGITS, NULL, 16);
}

static json_t *grade_answer(const Invocation *invocation, const Machine *machine,
                            const Policy *policy, const Source *source) {
    uint64_t seed = policy->has_seed ? policy->seed : seed_for(source, invocation->options.operand);
    printf("seed: %" PRIu64 "\n", seed); /* only staff see what is printed */
    /* One part at a time: the container has little memory. */
    return grade_source(&(Grading){machine, seed, 1}, &invocation->course.labs.items[0], source);
}

/* Null, with the cause, if the submission cannot be read. */
static json_t *grade_submission(const Invocation *invocation, const Machine *machine,
                                const Policy *policy, Error *error) {
    const Lab *lab = &invocation->course.labs.items[0];
    const char *blobs = machine->scratch.folder.text;
    Listing listing;
    Attempts attempts = {0};
    json_t *download = NULL, *record = NULL;
    if (listing_read(&listing, path_join(invocation->options.operand, "submission").text, "",
                     error)) {
        attempts_of_one(&attempts, &listing);
        download = download_read(
            &attempts, &(DownloadRequest){&invocation->course, lab, NULL, blobs, 1}, error);
    }
    const json_t *hand_in = json_array_get(json_object_get(download, "hand_ins"), 0);
    Source source = {0};
    if (hand_in && !hand_in_files(hand_in))
        record = gradebook_unrun(lab, hand_in, GRADE_DEFAULT_SEED);
    else if (hand_in && hand_in_load(&source, hand_in_files(hand_in), blobs, error))
        record = grade_answer(invocation, machine, policy, &source);
    source_free(&source);
    json_decref(download);
    attempts_free(&attempts);
    listing_free(&listing);
    return record;
}

static int write_results(json_t *record, const char *home, const LabPolicy *lab) {
    rescore_points(record, lab);
    apply_lateness(record, home, &lab->late);
    json_object_del(record, "seed"); /* the student sees the results */
    json_t *results = gradescope_results(record);
    Error error;
    bool ok =
        view_write(path_join(home, "results/results.json").text, json_text_append, results, &error);
    json_decref(results);
    if (!ok)
        return command_fail(STATUS_NO_VERDICT, &error);
    return record_has_score(record) ? STATUS_FINE : STATUS_NO_VERDICT;
}

int command_autograde(const Invocation *invocation) {
    const char *home = invocation->options.operand;
    const Lab *lab = &invocation->course.labs.items[0];
    Policy policy;
    Machine machine = {0};
    Error error;
    json_t *record = NULL;
    if (policy_load(&policy, path_join(home, "source/course.yaml").text, &invocation->course,
                    &error) &&
        machine_open(&machine, &invocation->layout, BACKEND_VIRTUAL, (const char *[]){home, NULL},
                     &error))
        record = grade_submission(invocation, &machine, &policy, &error);
    int status = record ? write_results(record, home, policy_for(&policy, lab->id))
                        : command_fail(STATUS_NO_VERDICT, &error);
    json_decref(record);
    machine_close(&machine);
    policy_free(&policy);
    return status;
}
