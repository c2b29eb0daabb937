#include "course/lab_scoring.h"

#include <math.h>
#include <string.h>

static double number_at(YamlReader *reader, const yaml_node_t *map, const char *key,
                        double if_absent) {
    return reader_number(reader, reader_optional(reader, map, key), if_absent);
}

static void read_steps(YamlReader *reader, const yaml_node_t *node, TimingCurve *curve) {
    const yaml_node_t *list = reader_optional(reader, node, "steps");
    if (!list)
        return;
    size_t count = reader_length(reader, list);
    if (count == 0 || count > TIMING_MOST_STEPS)
        reader_fail(reader, list, "`steps` needs 1 to %d thresholds", TIMING_MOST_STEPS);
    if (reader_optional(reader, node, "full_at") || reader_optional(reader, node, "none_at"))
        reader_fail(reader, list, "give either `steps`, or `full_at` and `none_at`");
    curve->step_count = MIN_OF(count, (size_t)TIMING_MOST_STEPS);
    for (size_t i = 0; i < curve->step_count; i++) {
        const yaml_node_t *item = reader_item(reader, list, i);
        reader_expect_keys(reader, item, KEYS("within", "points"));
        double within = reader_number(reader, reader_required(reader, item, "within"), 0);
        double points = reader_number(reader, reader_required(reader, item, "points"), 0);
        if (i == 0 && number_at(reader, node, "points", points) != points)
            reader_fail(reader, item, "the first step must give all the `points`");
        if (i == 0)
            curve->points = points;
        curve->steps[i] = (TimingStep){within, curve->points > 0 ? points / curve->points : 0};
        const TimingStep *step = &curve->steps[i];
        bool is_in_order = i == 0 || (within > step[-1].within && step->share < step[-1].share);
        if (within <= 0 || !is_in_order)
            reader_fail(reader, item,
                        "each step needs a larger `within` than the one before, and fewer points");
    }
    timing_set_ends_from_steps(curve);
}

/* What the node does not give stays as it is. */
static void read_curve(YamlReader *reader, const yaml_node_t *node, TimingCurve *curve) {
    curve->points = number_at(reader, node, "points", curve->points);
    curve->full_at = number_at(reader, node, "full_at", curve->full_at);
    curve->none_at = number_at(reader, node, "none_at", curve->none_at);
    curve->limit_at = number_at(reader, node, "limit_at", 0);
    read_steps(reader, node, curve);
    if (curve->full_at <= 0 || curve->none_at <= curve->full_at)
        reader_fail(reader, node, "full_at must be above 0, and none_at above full_at");
    if (curve->limit_at > 1)
        reader_fail(reader, node, "limit_at must be at most 1, since par reaches 1");
}

static void read_timed_case(YamlReader *reader, const yaml_node_t *node, Part *part) {
    reader_expect_keys(reader, node,
                       KEYS("name", "points", "full_at", "none_at", "limit_at", "steps"));
    TimedCase timed = {
        .name = alloc_string(reader_string(reader, reader_required(reader, node, "name"))),
        .curve = {.full_at = part->timing.full_at, .none_at = part->timing.none_at},
        .has_own_curve = reader_optional(reader, node, "full_at") ||
                         reader_optional(reader, node, "none_at") ||
                         reader_optional(reader, node, "steps"),
        .line = reader_line(node)};
    if (!reader_optional(reader, node, "steps"))
        reader_required(reader, node, "points");
    read_curve(reader, node, &timed.curve);
    for (size_t i = 0; i < part->timed_cases.count; i++)
        if (strcmp(part->timed_cases.items[i].name, timed.name) == 0)
            reader_fail(reader, node, "the timed case `%s` is listed twice", timed.name);
    ARRAY_PUSH(part->timed_cases, timed);
}

void lab_scoring_read_timing(YamlReader *reader, const yaml_node_t *node, Part *part) {
    const yaml_node_t *cases = reader_optional(reader, node, "cases");
    reader_expect_keys(reader, node,
                       cases ? KEYS("points", "full_at", "none_at", "cases")
                             : KEYS("points", "full_at", "none_at", "limit_at", "steps", "cases"));
    part->timed = true;
    part->timing = (TimingCurve){.points = part->points * 3 / 10, .full_at = 1.25, .none_at = 5};
    read_curve(reader, node, &part->timing);
    if (!cases)
        return;
    double total = 0;
    for (size_t i = 0; i < reader_length(reader, cases); i++) {
        read_timed_case(reader, reader_item(reader, cases, i), part);
        total += ARRAY_LAST(part->timed_cases).curve.points;
    }
    if (total <= 0 || fabs(number_at(reader, node, "points", total) - total) > 1e-9)
        reader_fail(
            reader, node,
            "the timed cases have %g points in all; the sum must be above 0, and must equal "
            "`points` if that is given",
            total);
    part->timing.points = total;
    for (size_t i = 0; i < part->timed_cases.count && total > 0; i++)
        part->timed_cases.items[i].share = part->timed_cases.items[i].curve.points / total;
}

void lab_scoring_read_groups(YamlReader *reader, const yaml_node_t *list, Part *part) {
    double available = part_correctness_points(part), total = 0;
    for (size_t i = 0; i < reader_length(reader, list); i++) {
        const yaml_node_t *node = reader_item(reader, list, i);
        reader_expect_keys(reader, node, KEYS("name", "points"));
        const char *name = reader_string(reader, reader_required(reader, node, "name"));
        double points = reader_number(reader, reader_required(reader, node, "points"), 0);
        if (!*name || part_find_group(part, name))
            reader_fail(reader, node, "each group needs a name of its own");
        total += points;
        if (total > available + 1e-9)
            reader_fail(reader, node,
                        "the groups take %g points, but `%s` has only %g for correctness", total,
                        part->name, available);
        ARRAY_PUSH(part->groups, (Group){alloc_string(name), available > 0 ? points / available : 0,
                                         reader_line(node)});
    }
}
