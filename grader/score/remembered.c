#include "score/remembered.h"

#include <stdlib.h>

#include "system/fields.h"

typedef struct {
    const Grading *grading;
    const Lab *lab;
    const Source *source;
    json_t **record;
} Request;

/* The key covers all that the record depends on. The start of a record has the files, the seed
 * and the lab's version. That version leaves out the lab's points, so they are added here. */
static Digest key_of(const Request *request) {
    const Grading *grading = request->grading;
    Digest key = grading->machine->identity;
    json_t *heading = record_start(grading->machine, request->lab, request->source, grading->seed);
    char *text = alloc_required(json_dumps(heading, JSON_COMPACT));
    digest_add_string(&key, text);
    digest_add_string(&key, grading->after_parts ? "with additions" : "plain");
    /* Only a learner is given points by a copy that lacks hidden cases. */
    digest_add_string(&key, request->lab->release && grading->is_for_learner ? "practice" : "");
    digest_add_string(&key, request->lab->draws_cells ? "with cells" : "without cells");
    file_add_to_digest(&key, request->lab->solution.text);
    free(text);
    json_decref(heading);
    for (size_t i = 0; i < request->lab->parts.count; i++) {
        const Part *part = &request->lab->parts.items[i];
        digest_add(&key, (const char *)&part->points, sizeof part->points);
        part_digest_shares(part, &key);
        digest_add(&key, (const char *)part->habit_points, sizeof part->habit_points);
    }
    return key;
}

/* A timeout, a crash or a missing verdict may be the machine's doing, so it is tried again. */
static bool may_be_cached(const json_t *record) {
    EACH_JSON(finding, json_object_get(record, "findings"))
        if (field_equals(finding, "kind", finding_kind_name(FINDING_TIMEOUT)) ||
            field_equals(finding, "kind", finding_kind_name(FINDING_CRASH)))
            return false;
    return record_has_status(record, record_status_name(RECORD_GRADED));
}

static bool grade_to_text(const void *context, Text *contents, Error *error) {
    (void)error;
    const Request *request = context;
    *request->record = grade_source(request->grading, request->lab, request->source);
    char *text =
        may_be_cached(*request->record) ? json_dumps(*request->record, JSON_COMPACT) : NULL;
    if (!text)
        return false;
    text_format(contents, "%s", text);
    free(text);
    return true;
}

json_t *grade_or_remember(const Grading *grading, const Lab *lab, const Source *source) {
    if (grading->machine->backend != BACKEND_VIRTUAL)
        return grade_source(grading, lab, source);
    json_t *record = NULL;
    Request request = {grading, lab, source, &record};
    Digest key = key_of(&request);
    Text kept = {0};
    Error unused;
    if (cache_get(&grading->machine->cache, &key, grade_to_text, &request, &kept, &unused) &&
        !record)
        record = json_loads(text_string(&kept), JSON_ALLOW_NUL, NULL);
    text_free(&kept);
    return record ? record : grade_source(grading, lab, source);
}

json_t *grade_course_file(const Grading *grading, const Lab *lab, const char *path) {
    Source source;
    Error error;
    if (!source_load(&source, path, path_name(path), &error))
        return grade_nothing(grading, lab, RECORD_NEEDS_REVIEW, error.message);
    Grading of_course = *grading;
    of_course.is_course_file = true;
    json_t *record = grade_or_remember(&of_course, lab, &source);
    source_free(&source);
    return record;
}
