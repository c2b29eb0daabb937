#include "score/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "score/points.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    QUOTED_BYTES = 400
};

const char *record_status_name(RecordStatus status) {
    static const char *const names[] = {
        [RECORD_GRADED] = "graded",   [RECORD_BUILD_FAILED] = "build-failed",
        [RECORD_MISSING] = "missing", [RECORD_NEEDS_REVIEW] = "needs-review",
        [RECORD_ERROR] = "error",
    };
    return names[status];
}

json_t *record_points(double points) {
    points = points_tidy(points);
    bool is_whole = points == floor(points) && fabs(points) <= (double)FIELD_LARGEST_WHOLE;
    return is_whole ? json_integer((json_int_t)points) : json_real(points);
}

void record_set_score(json_t *scored, double points, double most) {
    json_object_set_new(scored, "score", record_points(points));
    json_object_set_new(scored, "max_score", record_points(most));
}

static void set_source(json_t *record, const Source *source) {
    field_set_text(record, "file", source->files.items[0].name);
    field_set_text(record, "sha256", source->digest.hex);
    for (size_t i = 1; i < source->files.count; i++) {
        const SourceFile *header = &source->files.items[i];
        json_array_append_new(
            field_array(record, "headers"),
            json_pack("{so ss}", "file", utf8_json(header->name), "sha256", header->digest.hex));
    }
}

json_t *record_start(const Machine *machine, const Lab *lab, const Source *source, uint64_t seed) {
    double max_score = 0;
    for (size_t i = 0; i < lab->parts.count; i++)
        max_score += lab->parts.items[i].points;
    json_t *record =
        json_pack("{si so ss sI ss si so}", "format", RECORD_FORMAT, "lab", utf8_json(lab->id),
                  "backend", backend_name(machine ? machine->backend : BACKEND_VIRTUAL), "seed",
                  (json_int_t)seed, "status", record_status_name(RECORD_GRADED), "score", 0,
                  "max_score", record_points(max_score));
    field_set_text(record, "title", lab->title);
    if (source)
        set_source(record, source);
    field_set_text(record, "grader", CUDA_LABS_VERSION);
    if (machine) {
        field_set_text(record, "lab_version", lab->version.hex);
        field_set_text(record, "toolchain", machine->toolchain);
        field_set_text(record, "device", machine_device_name(machine));
        field_set_text(record, "sandbox", sandbox_kind_name(machine->sandbox.kind));
    }
    json_object_set_new(record, "parts", json_array());
    json_object_set_new(record, "findings", json_array());
    return record;
}

json_t *record_part(const Part *part, const char *status, const char *reason) {
    json_t *entry =
        json_pack("{ss ss so so}", "name", part->name, "status", status, "score",
                  reason ? json_null() : json_integer(0), "max_score", record_points(part->points));
    field_set_text(entry, "reason", reason);
    return entry;
}

/* One part with no score leaves the whole record with none. The record takes the reason of the
 * first such part, except that `error` replaces an earlier `needs-review`. */
void record_add_part(json_t *record, json_t *part, bool is_fault) {
    json_array_append_new(json_object_get(record, "parts"), part);
    if (record_has_score(part)) {
        double sum = field_number(record, "score") + field_number(part, "score");
        if (record_has_score(record))
            json_object_set_new(record, "score", record_points(sum));
        return;
    }
    if (record_has_status(record, record_status_name(RECORD_ERROR)))
        return;
    if (!is_fault && !record_has_score(record))
        return;
    field_set_text(record, "status",
                   record_status_name(is_fault ? RECORD_ERROR : RECORD_NEEDS_REVIEW));
    field_set_text(record, "reason", field_text(part, "reason"));
    json_object_set_new(record, "score", json_null());
}

static json_t *unjudged_part(const Part *part, RecordStatus status) {
    if (status == RECORD_BUILD_FAILED)
        return record_part(part, "failed", NULL);
    if (status == RECORD_MISSING)
        return record_part(part, "missing", NULL);
    return record_part(part, "unsupported", ""); /* no score; the record has the reason */
}

void record_end_unjudged(json_t *record, const Lab *lab, RecordStatus status, const char *reason) {
    for (size_t i = 0; i < lab->parts.count; i++)
        record_add_part(record, unjudged_part(&lab->parts.items[i], status), false);
    field_set_text(record, "status", record_status_name(status));
    field_set_text(record, "reason", reason);
}

static void set_place(json_t *object, const Place *place, const Source *source) {
    const SourceFile *file = source_find(source, place->file);
    if (!file || place->line == 0)
        return;
    field_set_text(object, "file", file->name);
    json_object_set_new(object, "line", json_integer(place->line));
    char *line = source_line(file, place->line);
    if (line)
        json_object_set_new(object, "source", utf8_json_bytes(line, strnlen(line, QUOTED_BYTES)));
    free(line);
    field_set_text(object, "label", place->label);
}

json_t *record_finding(const Finding *finding, const char *part, const Source *source) {
    json_t *entry = json_pack("{ss ss}", "kind", finding_kind_name(finding->kind), "severity",
                              severity_name(finding_severity(finding->kind)));
    field_set_text(entry, "part", part);
    field_set_text(entry, "case", finding->case_name);
    field_set_text(entry, "file", source->files.items[0].name);
    set_place(entry, &finding->place, source);
    json_object_set_new(entry, "message", utf8_json(finding->message));
    json_t *other = json_object();
    set_place(other, &finding->other, source);
    if (json_object_size(other) > 0)
        json_object_set(entry, "other", other);
    json_decref(other);
    field_set_text(entry, "note", finding->note);
    Strings facts = strings_split(finding->evidence, '\n');
    for (size_t i = 0; i < facts.count; i++)
        json_array_append_new(field_array(entry, "evidence"), utf8_json(facts.items[i]));
    strings_free(&facts);
    field_set_text(entry, "help", finding->help);
    json_object_set_new(entry, "count", json_integer(MAX_OF(finding->count, 1)));
    return entry;
}

bool record_has_status(const json_t *object, const char *status) {
    return strcmp(field_text(object, "status"), status) == 0;
}

bool record_has_score(const json_t *object) {
    return json_is_number(json_object_get(object, "score"));
}
