/* `grader replay DIR`: grades a stored file again as it was graded, and says whether that agrees.
 */
#include "cli/remote.h"
#include "cli/results.h"
#include "intake/hand_in.h"
#include "report/feedback.h"
#include "score/grade.h"
#include "score/rescore.h"
#include "system/fields.h"

static void print_changes(const json_t *then, const json_t *now) {
    static const char *const fields[] = {"grader", "lab_version", "toolchain", "device"};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!field_equals(now, fields[i], field_text(then, fields[i])))
            printf("Its %s was %s, and is now %s.\n", fields[i], field_text(then, fields[i]),
                   field_text(now, fields[i]));
}

static bool scores_agree(const json_t *then, const json_t *now) {
    bool same = record_has_status(now, field_text(then, "status"));
    EACH_JSON(part, json_object_get(then, "parts")) {
        const json_t *other = rescore_part(now, field_text(part, "name"));
        same &= record_has_status(other, field_text(part, "status")) &&
                json_equal(json_object_get(part, "score"), json_object_get(other, "score"));
    }
    return same;
}

static int compare(json_t *then, json_t *now, const LabPolicy *policy) {
    LabPolicy without_written = *policy;
    without_written.written_points = 0;
    rescore_points(then, &without_written);
    rescore_points(now, &without_written);
    /* This output is often passed on to the student, who must not learn the seed. */
    json_object_del(then, "seed");
    json_object_del(now, "seed");
    command_print(stdout, feedback_append_record, now);
    printf("\n");
    print_changes(then, now);
    if (scores_agree(then, now)) {
        printf("%s, before any override or late penalty.\n",
               json_equal(then, now) ? "The record is the same in every field"
                                     : "The scores are the same");
        return STATUS_FINE;
    }
    puts("The scores differ from the stored ones, before any override or late penalty.");
    command_print(stdout, feedback_append_scores, then);
    return record_has_score(now) ? STATUS_WRONG : STATUS_NO_VERDICT;
}

/* Null, with the cause, if there is no machine to grade on. */
static json_t *grade_again(const Invocation *invocation, const Class *class,
                           const RemoteCheck *check, Error *error) {
    if (invocation->options.remote)
        return remote_check(&invocation->options, check, error);
    return remote_check_here(invocation, check, (const char *[]){class->store.root.text, NULL},
                             error);
}

static int replay(const Invocation *invocation, const Class *class, const json_t *files,
                  json_t *then) {
    const LabPolicy *policy = policy_for(&class->policy, field_text(then, "lab"));
    Backend backend = invocation->options.backend;
    if (backend == BACKEND_AUTO)
        backend = backend_named(field_text(then, "backend"));
    Source source;
    RemoteCheck check = {policy->lab, &source, backend, field_whole(then, "seed"),
                         REMOTE_AS_IN_CLASS};
    Error error;
    json_t *now = NULL;
    if (hand_in_load(&source, files, class->store.blobs.text, &error))
        now = grade_again(invocation, class, &check, &error);
    int status = now ? compare(then, now, policy) : command_fail(STATUS_NO_VERDICT, &error);
    json_decref(now);
    source_free(&source);
    return status;
}

int command_replay(const Invocation *invocation) {
    Results results;
    Error error;
    json_t *entry = NULL, *record, *run = NULL;
    bool ok = results_open(&results, invocation, invocation->options.operand, STORE_READ, &error) &&
              results_find(&results, invocation, &entry, &record, &error);
    const json_t *hand_in = json_object_get(entry, "hand_in");
    if (ok)
        run = store_run(&results.class.store, field_text(hand_in, "run"));
    if (ok && !run)
        ok = error_set(&error, "this student has no graded file, so there is nothing to replay");
    int status = ok ? replay(invocation, &results.class, hand_in_files(hand_in), run)
                    : command_fail(STATUS_BAD_USAGE, &error);
    json_decref(run);
    results_close(&results);
    return status;
}
