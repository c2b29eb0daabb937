#include "study/picture.h"

#include <stdlib.h>
#include <string.h>

#include "build/listing.h"
#include "judge/compare.h"
#include "report/page.h"
#include "score/roofline.h"
#include "score/stored_par.h"
#include "study/images.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    MOST_RUNS = 50000
};

/* The trace comes from the sandbox, so a line that is not a JSON object is skipped. */
json_t *picture_parse_trace(const Text *trace) {
    json_t *sorted = json_object();
    const char *line = text_string(trace);
    for (const char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
        json_t *entry = json_loadb(line, (size_t)(end - line), 0, NULL);
        if (json_is_object(entry))
            json_array_append(field_array(sorted, field_text(entry, "t")), entry);
        json_object_del(entry, "t");
        json_decref(entry);
        line = end + 1;
    }
    return sorted;
}

json_t *picture_of_program(const Source *source, json_t *listing, json_t *findings,
                           const Text *trace) {
    const SourceFile *file = &source->files.items[0];
    return json_pack("{so ss so so* so so}", "file", utf8_json(file->name), "path",
                     file->sandbox_path, "source", utf8_json(file->text), "listing", listing,
                     "findings", findings, "trace", picture_parse_trace(trace));
}

/* Which elements are right, in run-length form: [state, length, state, length, ...]. */
static json_t *runs_of(const LabCall *call, size_t argument) {
    json_t *runs = json_array();
    size_t count = call->request.arguments[argument].count;
    for (size_t start = 0, end = 0; start < count && json_array_size(runs) < 2 * MOST_RUNS;
         start = end) {
        ElementState state = compare_element(call, argument, start);
        while (end < count && compare_element(call, argument, end) == state)
            end++;
        json_array_append_new(runs, json_integer(state));
        json_array_append_new(runs, json_integer((json_int_t)(end - start)));
    }
    return runs;
}

static json_t *outputs_of(const LabCall *call) {
    json_t *outputs = json_array();
    for (size_t i = 0; call->result.has_data && i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        if (call->data[i].expected && !call->expects_error)
            json_array_append_new(outputs, json_pack("{ss sI sI so}", "name", argument->name,
                                                     "count", (json_int_t)argument->count, "row",
                                                     (json_int_t)argument->row_length, "runs",
                                                     runs_of(call, i)));
    }
    return outputs;
}

/* The bytes of the arguments that must cross each way, if each crosses once. */
static json_t *traffic_of(const LabCall *call) {
    static const char *const places[] = {[LAB_HOST] = "pageable",
                                         [LAB_PINNED] = "pinned",
                                         [LAB_DEVICE] = "dram",
                                         [LAB_MANAGED] = "managed"};
    json_t *traffic = json_array();
    for (size_t i = 0; i < call->request.argument_count; i++) {
        const CallArgument *argument = &call->request.arguments[i];
        json_int_t bytes = (json_int_t)call_array_bytes(argument);
        if (call_is_compared(argument))
            json_array_append_new(traffic,
                                  json_pack("{ss sI sI}", "over", places[argument->place], "in",
                                            call_is_input(argument) ? bytes : 0, "out",
                                            argument->direction == LAB_IN ? 0 : bytes));
    }
    return traffic;
}

static json_t *roofline_of(const Build *build, const Lab *lab, const LabCall *timed) {
    Par par = {build->machine, build->request.checks, lab, timed->part};
    json_t *points =
        lab_is_without_solution(lab) ? stored_par_roofline(&par) : roofline_of_course(&par);
    json_object_set_new(points, "yours", roofline_point(judge_kernel_work(&timed->result.tally)));
    return points;
}

static void add_timed(json_t *picture, const Build *build, const Lab *lab, uint64_t seed,
                      size_t part) {
    Text trace = {0};
    LabCall call;
    Error ignored;
    CaseRunner runner = {build, seed, .trace = &trace};
    if (cases_run(&runner, (Cases){part, CASE_TIMED, CASE_TIMED}, &call, &ignored) ==
        TRIAL_PASSED) {
        char *name = cases_name(call.part, CASE_TIMED, seed);
        json_object_set_new(picture, "timed",
                            json_pack("{ss so so so}", "case", name, "trace",
                                      picture_parse_trace(&trace), "traffic", traffic_of(&call),
                                      "roofline", roofline_of(build, lab, &call)));
        free(name);
    }
    call_free(&call);
    text_free(&trace);
}

static void add_timed_findings(json_t *findings, const json_t *record, const char *part) {
    EACH_JSON(finding, json_object_get(record, "findings"))
        if (strcmp(field_text(finding, "part"), part) == 0 &&
            strcmp(field_text(finding, "case"), "timed") == 0)
            json_array_append(findings, finding);
}

json_t *picture_of_part(const Build *build, const Lab *lab, uint64_t seed, Cases cases,
                        const json_t *record, Error *error) {
    /* Only a sample of the timed case is run, so its elements cannot be drawn. The first case is
     * drawn instead; the page shows the time in any case. */
    if (cases.last == CASE_TIMED)
        cases.first = cases.last = 0;
    cases.is_unoptimised &= build->has_unoptimised;
    Text trace = {0};
    LabCall call;
    json_t *picture = NULL;
    TrialStatus status =
        cases_run(&(CaseRunner){build, seed, .trace = &trace}, cases, &call, error);
    if (status != TRIAL_FAULT) {
        json_t *part = json_array_get(json_object_get(record, "parts"), cases.part);
        json_t *findings = cases_findings(build, &call);
        add_timed_findings(findings, record, call.part->name);
        picture =
            picture_of_program(build->request.source, listing_of_build(build), findings, &trace);
        json_object_update_new(picture, json_pack("{sO* ss sb sb so so}", "part", part, "case",
                                                  call.case_name, "passed", status == TRIAL_PASSED,
                                                  "unoptimised", cases.is_unoptimised, "outputs",
                                                  outputs_of(&call), "images", images_of(&call)));
        if (json_object_get(part, "timing"))
            add_timed(picture, build, lab, seed, cases.part);
    }
    call_free(&call);
    text_free(&trace);
    return picture;
}

bool picture_write(const char *path, const Layout *layout, const json_t *picture, Error *error) {
    static const char *const scripts[] = {
        "dom",           "show-memory",  "show-time", "show-images",
        "show-roofline", "show-listing", "show",      NULL};
    return page_write(path, layout,
                      &(Page){field_text(picture, "file"), "show", NULL, scripts, picture}, error);
}
