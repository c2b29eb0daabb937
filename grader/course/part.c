#include "course/part.h"

#include <stdlib.h>
#include <string.h>

const HabitKind habit_kinds[HABIT_COUNT] = {
    {"no-leak", HABIT_NO_LEAK},
    {"errors-returned", HABIT_ERRORS_RETURNED},
};

void part_free(Part *part) {
    for (size_t i = 0; i < part->todos.count; i++) {
        strings_free(&part->todos.items[i].hints);
        strings_free(&part->todos.items[i].kinds);
    }
    free(part->todos.items);
    for (size_t i = 0; i < part->timed_cases.count; i++)
        free(part->timed_cases.items[i].name);
    free(part->timed_cases.items);
    for (size_t i = 0; i < part->groups.count; i++)
        free(part->groups.items[i].name);
    free(part->groups.items);
    strings_free(&part->speed_hints);
    free(part->name);
}

bool part_points_add_up(const Part *part, Error *error) {
    double set_aside = part->timing.points;
    for (size_t i = 0; i < HABIT_COUNT; i++)
        set_aside += part->habit_points[i];
    return set_aside <= part->points + 1e-9 ||
           error_set(error, "timing and habits take %g points, but `%s` has only %g", set_aside,
                     part->name, part->points);
}

double part_correctness_points(const Part *part) {
    double points = part->points - part->timing.points;
    for (size_t i = 0; i < HABIT_COUNT; i++)
        points -= part->habit_points[i];
    return points;
}

const Group *part_find_group(const Part *part, const char *name) {
    for (size_t i = 0; i < part->groups.count; i++)
        if (strcmp(part->groups.items[i].name, name) == 0)
            return &part->groups.items[i];
    return NULL;
}

void timing_set_ends_from_steps(TimingCurve *curve) {
    if (curve->step_count == 0)
        return;
    curve->full_at = curve->steps[0].within;
    curve->none_at = curve->steps[curve->step_count - 1].within * 1.001;
}

size_t part_count_curves(const Part *part) {
    return part->timed ? MAX_OF(part->timed_cases.count, 1) : 0;
}

TimingCurve part_curve(const Part *part, size_t index) {
    TimingCurve curve = part->timing;
    if (part->timed_cases.count > 0) {
        const TimedCase *timed = &part->timed_cases.items[index];
        if (timed->has_own_curve)
            curve = timed->curve;
        curve.limit_at = timed->curve.limit_at;
        curve.points = timed->share * part->timing.points;
    }
    timing_set_ends_from_steps(&curve);
    return curve;
}

double timing_steps_points(const TimingCurve *curve, double ratio) {
    for (size_t i = 0; i < curve->step_count; i++)
        if (ratio <= curve->steps[i].within)
            return curve->steps[i].share * curve->points;
    return 0;
}

void part_digest_shares(const Part *part, Digest *digest) {
    for (size_t i = 0; i < part_count_curves(part); i++) {
        TimingCurve curve = part_curve(part, i);
        digest_add(digest, (const char *)&curve, sizeof curve);
    }
    for (size_t i = 0; i < part->groups.count; i++) {
        digest_add_string(digest, part->groups.items[i].name);
        digest_add(digest, (const char *)&part->groups.items[i].share, sizeof(double));
    }
}
