/* `grader override DIR`: records a person's decision on one result. */
#include "class/overrides.h"
#include "class/work.h"
#include "cli/results.h"
#include "report/feedback.h"
#include "score/record.h"

static bool read_decision(const Options *options, Decision *decision, Error *error) {
    *decision = (Decision){.part = options->part,
                           .file = options->file,
                           .remove = options->remove,
                           .reason = options->reason,
                           .author = command_author(options)};
    if ((options->points != NULL) + (options->file != NULL) + options->remove != 1)
        return error_set(error, "give one of --points, --file and --remove");
    if (options->file && options->part)
        return error_set(error, "--file is for the whole lab; leave out --part");
    if (options->points && !sheet_number(options->points, &decision->points))
        return error_set(error, "--points takes a number such as 12 or 7.5, not `%s`",
                         options->points);
    return decision->reason || error_set(error, "say why, with --reason; the student will see it");
}

/* The chosen file has not been graded yet. */
static bool grade_choice(Results *results, const Invocation *invocation, json_t *entry,
                         const json_t *record, Error *error) {
    Backend backend = results->class.policy.backend;
    if (backend == BACKEND_AUTO)
        backend = backend_named(field_text(record, "backend"));
    json_t *entries = json_pack("{s[O]}", "entries", entry);
    json_t *plan = work_plan(&results->class, &invocation->layout, entries,
                             &(WorkRequest){.backend = backend});
    bool ok = results_run_plan(results, invocation, plan, error);
    json_decref(plan);
    json_decref(entries);
    return ok;
}

int command_override(const Invocation *invocation) {
    Decision decision;
    Error error;
    if (!read_decision(&invocation->options, &decision, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    Results results;
    json_t *entry, *record;
    int status = STATUS_FINE;
    if (!results_open(&results, invocation, invocation->options.operand, STORE_CHANGE, &error) ||
        !results_find(&results, invocation, &entry, &record, &error) ||
        !overrides_add(&results.class, entry, record, &decision, &error))
        status = command_fail(STATUS_BAD_USAGE, &error);
    else if ((decision.file && !grade_choice(&results, invocation, entry, record, &error)) ||
             !results_publish(&results, &error) ||
             !results_find(&results, invocation, &entry, &record, &error))
        status = command_fail(STATUS_NO_VERDICT, &error);
    else
        command_print(stdout, feedback_append_scores, record);
    results_close(&results);
    return status;
}
