#include "cli/workbench.h"

#include <string.h>

#include "intake/companions.h"
#include "report/feedback.h"
#include "report/terminal.h"
#include "report/value_view.h"
#include "score/record.h"
#include "score/rescore.h"
#include "study/focus.h"
#include "study/triage.h"
#include "study/values.h"

int workbench_open(Workbench *bench, const Target *target, Backend backend) {
    *bench = (Workbench){0};
    Error error;
    if (!source_load(&bench->source, target->file.text, path_name(target->file.text), &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (target->lab)
        companions_add_from_disk(&bench->source, target->lab, target->file.text);
    else
        source_add_headers(&bench->source, target->file.text);
    if (!machine_open(&bench->machine, &target->invocation->layout, backend, NULL, &error) ||
        (target->lab && !checks_load(&bench->checks, &bench->machine, target->lab, &error)))
        return command_fail(STATUS_NO_VERDICT, &error);
    return STATUS_FINE;
}

int workbench_build(Workbench *bench, const Target *target) {
    Build *build = &bench->build;
    BuildRequest request = {&bench->source, .for_virtual = true, .with_unoptimised = true};
    if (target->lab)
        request =
            build_request_to_grade(&bench->machine, target->lab, &bench->checks, &bench->source);
    request.for_debugger = bench->for_debugger;
    build_run(build, &bench->machine, &request);
    if (build->status == BUILD_OK)
        return STATUS_FINE;
    if (build->status == BUILD_FAULT)
        return command_fail(STATUS_NO_VERDICT, &build->fault);
    json_t *findings = json_pack("[o]", record_finding(&build->finding, NULL, &bench->source));
    command_print(stderr, feedback_append_findings, findings);
    json_decref(findings);
    return build->status == BUILD_FAILED ? STATUS_WRONG : STATUS_NO_VERDICT;
}

/* The part that the learner is working on; or, if that is not begun, the last one that passed. */
static const json_t *part_to_look_at(const json_t *begun) {
    const json_t *open = triage_open_part(begun), *parts = json_object_get(begun, "parts");
    if (record_has_status(open, "failed") || record_has_status(open, "passed"))
        return open;
    for (size_t i = json_array_size(parts); open && i > 0; i--)
        if (record_has_status(json_array_get(parts, i - 1), "passed"))
            return json_array_get(parts, i - 1);
    return json_array_get(parts, 0);
}

static const json_t *choose_part(Target *target, json_t *latest) {
    json_t *begun = target->is_tracked ? focus_on_begun(latest, &target->workspace, target->lab)
                                       : json_incref(latest);
    const json_t *part = rescore_part(latest, field_text(part_to_look_at(begun), "name"));
    json_decref(begun);
    return part;
}

int workbench_choose(const Workbench *bench, Target *target, Cases *cases, json_t **record) {
    const Options *options = &target->invocation->options;
    const LabDefinition *checks = bench->checks.definition;
    Error error;
    if (options->cases && !cases_parse(cases, checks, options->cases, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    bool is_exact = options->cases && strchr(options->cases, ':');
    json_t *latest = NULL;
    int status = is_exact && !record ? STATUS_FINE : target_latest(target, &latest, &error);
    if (status != STATUS_FINE)
        return command_fail(status, &error);
    if (!is_exact) {
        const json_t *part = options->cases
                                 ? json_array_get(json_object_get(latest, "parts"), cases->part)
                                 : choose_part(target, latest);
        *cases = cases_to_look_at(checks, latest, part, options->seed, record != NULL);
    }
    cases->is_unoptimised |= options->unoptimised;
    if (record)
        *record = json_incref(latest);
    json_decref(latest);
    return STATUS_FINE;
}

static int report(const Workbench *bench, Cases cases, const LabCall *call, TrialStatus status) {
    static const char *const verdicts[] = {
        [TRIAL_PASSED] = "passed",
        [TRIAL_MISTAKE] = "failed",
        [TRIAL_WRONG] = "failed",
        [TRIAL_MISSING] = "the file does not define this part",
        [TRIAL_UNSUPPORTED] = "the virtual GPU cannot run it",
    };
    json_t *findings = cases_findings(&bench->build, call);
    Text text = {0};
    feedback_append_findings(&text, findings);
    json_t *values = values_of(call);
    value_view_append(&text, values);
    json_decref(values);
    bool was_sampled = cases.last == CASE_TIMED && !call->result.has_data;
    text_format(&text, "`%s` with %s: %s%s\n", call->part->name, call->case_name, verdicts[status],
                was_sampled ? " (only a sample ran, so its outputs were not compared)" : "");
    bool is_in_doubt = status == TRIAL_PASSED && *call->doubt.message;
    if (is_in_doubt)
        text_format(&text, "A person has to decide: %s\n", call->doubt.message);
    terminal_finish(stderr, &text);
    json_decref(findings);
    if (is_in_doubt || status == TRIAL_UNSUPPORTED)
        return STATUS_NO_VERDICT;
    return status == TRIAL_PASSED ? STATUS_FINE : STATUS_WRONG;
}

int workbench_run(const Workbench *bench, const CaseRunner *runner, Cases cases) {
    LabCall call;
    Error error;
    TrialStatus trial = cases_run(runner, cases, &call, &error);
    int status = trial == TRIAL_FAULT ? command_fail(STATUS_NO_VERDICT, &error)
                                      : report(bench, cases, &call, trial);
    call_free(&call);
    return status;
}

void workbench_close(Workbench *bench) {
    build_free(&bench->build);
    checks_free(&bench->checks);
    machine_close(&bench->machine);
    source_free(&bench->source);
}
