#include "cli/run_report.h"

#include "cli/commands.h"
#include "report/feedback.h"
#include "score/record.h"
#include "system/utf8.h"

static json_t *kernel_entry(const WireKernel *kernel) {
    return json_pack("{so sI sI sI sI}", "name", utf8_json(kernel->name), "global_load_sectors",
                     (json_int_t)kernel->global_load_sectors, "global_store_sectors",
                     (json_int_t)kernel->global_store_sectors, "shared_load_wavefronts",
                     (json_int_t)kernel->shared_load_wavefronts, "shared_store_wavefronts",
                     (json_int_t)kernel->shared_store_wavefronts);
}

static void note_handled_launch(const Finding *finding) {
    Text message = {0};
    utf8_append_inert(&message, finding->message);
    fprintf(stderr, "note: the program checked a refused launch: %s\n", text_string(&message));
    text_free(&message);
}

/* A leak is not reported if the program failed, since it need not tidy up then. And a program that
 * succeeded has handled any error that it fetched, such as that of a refused launch. */
static void drop_what_is_no_mistake(Execution *execution) {
    size_t kept = 0;
    for (size_t i = 0; i < execution->findings.count; i++) {
        const Finding *finding = &execution->findings.items[i];
        bool is_handled = execution->status == 0 && finding->seen >= finding->count;
        if (is_handled && finding->kind == FINDING_INVALID_LAUNCH)
            note_handled_launch(finding);
        bool is_excused_leak = execution->status != 0 && finding->kind == FINDING_LEAK;
        if (!is_handled && !is_excused_leak)
            execution->findings.items[kept++] = *finding;
    }
    execution->findings.count = kept;
}

json_t *run_report_print(Execution *execution, const Findings *warnings, const Source *source,
                         Backend backend) {
    drop_what_is_no_mistake(execution);
    json_t *findings = json_array();
    json_t *kernels = json_array();
    for (size_t i = 0; i < warnings->count; i++)
        json_array_append_new(findings, record_finding(&warnings->items[i], NULL, source));
    for (size_t i = 0; i < execution->findings.count; i++)
        if (!finding_follows_from_race(&execution->findings, &execution->findings.items[i]))
            json_array_append_new(findings,
                                  record_finding(&execution->findings.items[i], NULL, source));
    for (size_t i = 0; i < execution->kernels.count; i++)
        json_array_append_new(kernels, kernel_entry(&execution->kernels.items[i]));
    command_print(stderr, feedback_append_findings, findings);
    return json_pack("{si ss so so}", "format", RECORD_FORMAT, "backend", backend_name(backend),
                     "findings", findings, "kernels", kernels);
}

/* What is unsupported comes first, since it may be why the program failed. */
int run_report_status(const Execution *execution) {
    if (findings_of_kind(&execution->findings, FINDING_UNSUPPORTED))
        return STATUS_NO_VERDICT;
    if (execution->status != 0)
        return execution->status;
    return findings_of_severity(&execution->findings, SEVERITY_ERROR) ? STATUS_WRONG : STATUS_FINE;
}
