#include "score/rescore.h"

#include <math.h>

#include "score/points.h"
#include "score/shares.h"
#include "system/fields.h"

static void set_points(json_t *object, const char *field, double points) {
    json_object_set_new(object, field, record_points(points));
}

/* Returns the set of habits that were kept. One that the run did not check counts as kept. */
static unsigned rescore_habits(json_t *habits, const Part *part) {
    unsigned kept = 0;
    for (size_t i = 0; i < HABIT_COUNT; i++) {
        json_t *habit = json_object_get(habits, habit_kinds[i].name);
        bool is_kept = !habit || field_number(habit, "score") > 0;
        if (is_kept)
            kept |= habit_kinds[i].flag;
        record_set_score(habit, is_kept ? part->habit_points[i] : 0, part->habit_points[i]);
    }
    return kept;
}

/* A timed run is stopped once it is too slow to earn anything on the lab's own curve. A course's
 * gentler curve could give it points, but must not: its outputs were never compared, and its
 * time is only a lower bound. */
static bool rewards_a_stopped_run(const json_t *timing) {
    EACH_JSON(timed, json_object_get(timing, "cases"))
        if (rewards_a_stopped_run(timed))
            return true;
    return field_is_true(timing, "at_least") && field_number(timing, "score") > 0;
}

static void rescore_entry(json_t *entry, const Part *part) {
    set_points(entry, "max_score", part->points);
    shares_score_groups(entry, part);
    if (record_has_status(entry, "failed") && record_has_score(entry))
        set_points(entry, "score", shares_score_failed(entry, part));
    if (!record_has_status(entry, "passed") || !record_has_score(entry))
        return;
    json_t *timing = json_object_get(entry, "timing");
    double for_time = timing ? shares_score_timing(timing, part) : part->timing.points;
    unsigned kept = rescore_habits(json_object_get(entry, "habits"), part);
    set_points(entry, "score", points_for_part(part, kept, for_time));
}

json_t *rescore_part(const json_t *record, const char *name) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (field_equals(part, "name", name))
            return part;
    return NULL;
}

/* Sets the record's totals from its parts. If a part has no score, it leaves the record's score
 * as it is and returns false. */
static bool add_up(json_t *record) {
    double score = 0, most = 0;
    bool complete = true;
    EACH_JSON(part, json_object_get(record, "parts")) {
        score += field_number(part, "score");
        most += field_number(part, "max_score");
        complete &= record_has_score(part);
    }
    set_points(record, "max_score", most);
    if (complete)
        set_points(record, "score", score);
    return complete;
}

/* The part has no score until it is marked, unless nothing at all was handed in. */
static void add_written_part(json_t *record, double points) {
    Part written = {.name = RESCORE_WRITTEN_PART, .points = points};
    bool is_absent = record_has_status(record, record_status_name(RECORD_MISSING)) &&
                     field_length(record, "written") == 0;
    json_t *entry;
    if (is_absent)
        entry = record_part(&written, "missing", NULL);
    else
        entry = record_part(&written, "unsupported", "the written answers are not marked yet");
    record_add_part(record, entry, false);
}

void rescore_points(json_t *record, const LabPolicy *policy) {
    for (size_t i = 0; i < policy->lab->parts.count; i++) {
        json_t *entry = rescore_part(record, policy->parts[i].name);
        rescore_entry(entry, &policy->parts[i]);
        if (!rewards_a_stopped_run(json_object_get(entry, "timing")))
            continue;
        json_object_set_new(entry, "score", json_null());
        rescore_withhold(record, "a timed run was stopped as too slow for the lab's own curve, but "
                                 "may earn points on this course's curve; time it on a real GPU");
    }
    if (policy->written_points > 0)
        add_written_part(record, policy->written_points);
    add_up(record);
}

/* For a record that had no score until a person supplied what was missing. */
static void mark_as_graded(json_t *record) {
    field_set_text(record, "status", record_status_name(RECORD_GRADED));
    json_object_del(record, "reason");
}

void rescore_written(json_t *record, double points) {
    json_t *part = rescore_part(record, RESCORE_WRITTEN_PART);
    set_points(part, "score", points);
    field_set_text(part, "status", "marked");
    json_object_del(part, "reason");
    if (add_up(record))
        mark_as_graded(record);
}

/* A copy for the record, without the fields by which the ledger keeps track of it. */
static json_t *public_copy(const json_t *override) {
    static const char *const private_fields[] = {"lab",     "student",     "person", "content",
                                                 "written", "lab_version", "row",    "sheet"};
    json_t *copy = json_deep_copy(override);
    for (size_t i = 0; i < COUNT_OF(private_fields); i++)
        json_object_del(copy, private_fields[i]);
    return copy;
}

void rescore_override(json_t *record, const json_t *override) {
    const char *name = field_text(override, "part");
    json_t *target = *name ? rescore_part(record, name) : record;
    if (!target)
        return;
    json_t *shown = public_copy(override);
    json_object_set(shown, "replaces", json_object_get(target, "score"));
    json_object_set_new(target, "override", shown);
    /* The maximum may have changed since, and the override then keeps its proportion. */
    double out_of = field_number(override, "out_of"), points = field_number(override, "points");
    if (out_of > 0)
        points = points * field_number(target, "max_score") / out_of;
    set_points(target, "score", points);
    json_object_del(target, "reason");
    if (target == record || add_up(record))
        mark_as_graded(record);
}

void rescore_late(json_t *record, const LateRule *rule, unsigned days) {
    if (days == 0)
        return;
    json_t *late = field_object(record, "late");
    json_object_set_new(late, "days", json_integer(days));
    if (!record_has_score(record) || json_object_get(record, "override"))
        return;
    double score = field_number(record, "score");
    double penalty =
        fmin(score, field_number(record, "max_score") * late_percent(rule, days) / 100);
    set_points(late, "penalty", penalty);
    set_points(record, "score", score - penalty);
}

void rescore_withhold(json_t *record, const char *reason) {
    field_set_text(record, "status", record_status_name(RECORD_NEEDS_REVIEW));
    field_set_text(record, "reason", reason);
    json_object_set_new(record, "score", json_null());
}
