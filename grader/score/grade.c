#include "score/grade.h"

#include "build/given.h"
#include "score/part.h"
#include "system/fields.h"
#include "system/jobs.h"

typedef struct {
    const Build *build;
    const Lab *lab;
    const Grading *grading;
} PartJobs;

static json_t *part_job(const void *context, size_t index) {
    const PartJobs *jobs = context;
    return part_grade(jobs->grading, jobs->build, jobs->lab, index);
}

static void add_parts(json_t *record, const Grading *grading, const Lab *lab, const Build *build) {
    for (size_t i = 0; i < build->warnings.count; i++)
        json_array_append_new(
            json_object_get(record, "findings"),
            record_finding(&build->warnings.items[i], NULL, build->request.source));
    PartJobs jobs = {build, lab, grading};
    json_t *results = jobs_run(part_job, &jobs, lab->parts.count, grading->parts_at_once);
    for (size_t i = 0; i < lab->parts.count; i++) {
        json_t *result = json_array_get(results, i);
        if (json_is_object(result)) {
            record_add_part(record, json_incref(json_object_get(result, "part")),
                            json_is_true(json_object_get(result, "fault")));
            json_array_extend(json_object_get(record, "findings"),
                              json_object_get(result, "findings"));
        } else {
            record_add_part(
                record, record_part(&lab->parts.items[i], "unsupported", json_string_value(result)),
                true);
        }
    }
    json_decref(results);
    if (grading->after_parts)
        grading->after_parts(record, build, grading->seed);
}

/* A student may have edited a file that the lab gave, and the build uses the course's copy.
 * Their answer may compile with their own copy, so the error makes no sense without this note. */
static void note_changed_file(json_t *record, Finding *finding, const BuildRequest *request) {
    const char *name = given_find_changed(&request->checks->given, request->source);
    if (!name)
        return;
    field_set_text(record, "changed_file", name);
    SET_FIELD(finding->note, "your changes to %s are not used: it is built with the course's copy",
              name);
}

static void add_build_failure(json_t *record, const Lab *lab, const BuildRequest *request,
                              const Build *build) {
    if (build->status == BUILD_FAULT) {
        record_end_unjudged(record, lab, RECORD_ERROR, build->fault.message);
        return;
    }
    Finding finding = build->finding;
    note_changed_file(record, &finding, request);
    json_array_append_new(json_object_get(record, "findings"),
                          record_finding(&finding, NULL, build->request.source));
    if (build->status == BUILD_FAILED && build->lacks_definition)
        json_object_set_new(record, "lacks_definition", json_true());
    if (build->status == BUILD_FAILED)
        record_end_unjudged(record, lab, RECORD_BUILD_FAILED, NULL);
    else
        record_end_unjudged(record, lab, RECORD_NEEDS_REVIEW, build->finding.message);
}

json_t *grade_source(const Grading *grading, const Lab *lab, const Source *source) {
    const Machine *machine = grading->machine;
    json_t *record = record_start(machine, lab, source, grading->seed);
    Checks checks;
    Error error;
    if (checks_load(&checks, machine, lab, &error)) {
        Build build;
        BuildRequest request = build_request_to_grade(machine, lab, &checks, source);
        build_run(&build, machine, &request);
        if (build.status == BUILD_OK)
            add_parts(record, grading, lab, &build);
        else
            add_build_failure(record, lab, &request, &build);
        build_free(&build);
    } else {
        record_end_unjudged(record, lab, RECORD_ERROR, error.message);
    }
    checks_free(&checks);
    return record;
}

json_t *grade_nothing(const Grading *grading, const Lab *lab, RecordStatus status,
                      const char *reason) {
    json_t *record = record_start(grading->machine, lab, NULL, grading->seed);
    record_end_unjudged(record, lab, status, reason);
    return record;
}

json_t *grade_from_job(const Grading *grading, const Lab *lab, json_t *result) {
    if (json_is_object(result))
        return json_incref(result);
    return grade_nothing(grading, lab, RECORD_ERROR, json_string_value(result));
}
