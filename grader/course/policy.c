#include "course/policy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "course/yaml_reader.h"
#include "system/fields.h"
#include "system/utf8.h"
#include "system/zones.h"

typedef struct {
    YamlReader yaml;
    Policy *policy;
    const Course *course;
} Reading;

static char *text_at(YamlReader *reader, const yaml_node_t *map, const char *key) {
    const yaml_node_t *node = reader_optional(reader, map, key);
    return node ? alloc_string(reader_string(reader, node)) : NULL;
}

/* Leaves `*value` as it is if the key is absent. */
static void update(YamlReader *reader, const yaml_node_t *map, const char *key, double *value) {
    *value = reader_number(reader, reader_optional(reader, map, key), *value);
}

static void update_percent(YamlReader *reader, const yaml_node_t *map, const char *key,
                           double *value) {
    update(reader, map, key, value);
    if (*value > 100)
        reader_fail(reader, reader_optional(reader, map, key), "`%s` is at most 100", key);
}

static int whole_at(YamlReader *reader, const yaml_node_t *map, const char *key) {
    const yaml_node_t *node = reader_optional(reader, map, key);
    double value = reader_number(reader, node, 0);
    if (value != floor(value))
        reader_fail(reader, node, "`%s` takes a whole number", key);
    return (int)value;
}

static char *read_due(Reading *reading, const yaml_node_t *map) {
    char *due = text_at(&reading->yaml, map, "due");
    const yaml_node_t *node = reader_optional(&reading->yaml, map, "due");
    Moment moment;
    Error error;
    if (due && !moment_parse(due, &moment, &error))
        reader_fail(&reading->yaml, node, "%s", error.message);
    else if (due && !moment.has_offset && !reading->policy->zone)
        reader_fail(&reading->yaml, node,
                    "`%s` needs a zone; add a line such as `timezone: Europe/Paris`", due);
    return due;
}

static void read_late(YamlReader *reader, const yaml_node_t *node, LateRule *rule) {
    reader_expect_keys(reader, node,
                       KEYS("percent_per_day", "max_percent", "grace_minutes", "zero_after_days"));
    update_percent(reader, node, "percent_per_day", &rule->percent_per_day);
    update_percent(reader, node, "max_percent", &rule->max_percent);
    update(reader, node, "grace_minutes", &rule->grace_minutes);
    update(reader, node, "zero_after_days", &rule->zero_after_days);
}

/* `levels` are the course's `timing`, the lab's and the part's. Each overrides those before it. */
static void read_curve(YamlReader *reader, const yaml_node_t *const levels[3], Part *part) {
    const yaml_node_t *last = NULL;
    for (size_t i = 0; i < 3; i++) {
        double percent = -1;
        update_percent(reader, levels[i], "percent", &percent);
        if (percent >= 0)
            part->timing.points = part->points * percent / 100;
        update(reader, levels[i], "points", &part->timing.points);
        update(reader, levels[i], "full_at", &part->timing.full_at);
        update(reader, levels[i], "none_at", &part->timing.none_at);
        if (levels[i])
            last = levels[i];
    }
    Error error;
    if (part->timing.full_at <= 0 || part->timing.none_at <= part->timing.full_at)
        reader_fail(reader, last,
                    "for `%s`, full_at (%g) must be above 0, and none_at (%g) above that",
                    part->name, part->timing.full_at, part->timing.none_at);
    else if (!part_points_add_up(part, &error))
        reader_fail(reader, last, "%s", error.message);
}

static void read_part(YamlReader *reader, const yaml_node_t *lab, const yaml_node_t *node,
                      Part *part) {
    reader_expect_keys(reader, node, KEYS("points", "timing"));
    const yaml_node_t *timing = reader_optional(reader, node, "timing");
    reader_expect_keys(reader, timing, KEYS("points", "percent", "full_at", "none_at"));
    double before = part->points;
    update(reader, node, "points", &part->points);
    double scale = before > 0 ? part->points / before : 0;
    part->timing.points *= scale;
    for (size_t i = 0; i < HABIT_COUNT; i++)
        part->habit_points[i] *= scale;
    if (part->timed)
        read_curve(reader,
                   (const yaml_node_t *[]){reader_optional(reader, reader_root(reader), "timing"),
                                           reader_optional(reader, lab, "timing"), timing},
                   part);
    else if (timing)
        reader_fail(reader, timing, "`%s` is not timed", part->name);
}

static void add_question(YamlReader *reader, LabPolicy *lab, char *name,
                         const yaml_node_t *points) {
    char *plain = utf8_squash(name);
    if (!*plain)
        reader_fail(reader, points, "a question needs a name, such as 1 or 2b");
    for (size_t i = 0; i < lab->questions.count; i++) {
        char *other = utf8_squash(lab->questions.items[i].name);
        if (strcmp(other, plain) == 0)
            reader_fail(reader, points, "question %s is listed twice", name);
        free(other);
    }
    free(plain);
    ARRAY_PUSH(lab->questions, (Question){name, reader_number(reader, points, 0)});
}

/* A list of points, in the handout's order; or a map from each question's name to its points. */
static void read_questions(YamlReader *reader, const yaml_node_t *map, LabPolicy *lab) {
    const yaml_node_t *node = reader_optional(reader, map, "questions");
    if (!node)
        return;
    if (node->type == YAML_MAPPING_NODE) {
        for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
             pair < node->data.mapping.pairs.top; pair++) {
            const yaml_node_t *name = yaml_document_get_node(&reader->document, pair->key);
            add_question(reader, lab, alloc_string(reader_string(reader, name)),
                         yaml_document_get_node(&reader->document, pair->value));
        }
    } else {
        for (size_t i = 0; i < reader_length(reader, node); i++)
            add_question(reader, lab, alloc_format("%zu", i + 1), reader_item(reader, node, i));
    }
    double sum = 0;
    for (size_t i = 0; i < lab->questions.count; i++)
        sum += lab->questions.items[i].points;
    if (reader_optional(reader, map, "written_points") && fabs(sum - lab->written_points) > 1e-6)
        reader_fail(reader, node,
                    "the questions have %g points, but `written_points` is %g; leave that out", sum,
                    lab->written_points);
    lab->written_points = sum;
}

/* `node` is null for a lab that the file does not list. */
static void read_lab(Reading *reading, const yaml_node_t *node, LabPolicy *lab) {
    YamlReader *reader = &reading->yaml;
    reader_expect_keys(reader, node,
                       KEYS("id", "weight", "due", "late", "timing", "parts", "written_points",
                            "questions", "column"));
    update(reader, node, "weight", &lab->weight);
    update(reader, node, "written_points", &lab->written_points);
    read_questions(reader, node, lab);
    lab->column = text_at(reader, node, "column");
    lab->due = read_due(reading, node);
    read_late(reader, reader_optional(reader, reader_root(reader), "late"), &lab->late);
    read_late(reader, reader_optional(reader, node, "late"), &lab->late);
    reader_expect_keys(reader, reader_optional(reader, node, "timing"),
                       KEYS("percent", "full_at", "none_at"));
    const yaml_node_t *parts = reader_optional(reader, node, "parts");
    Strings names = {0};
    for (size_t i = 0; i < lab->lab->parts.count; i++) {
        Part *part = &lab->parts[i];
        STRINGS_ADD(&names, part->name);
        read_part(reader, node, reader_optional(reader, parts, part->name), part);
    }
    reader_expect_keys(reader, parts, strings_list(&names));
    strings_free(&names);
}

static const Lab *lab_at(Reading *reading, const yaml_node_t *node) {
    if (!node)
        return NULL;
    Error error;
    const Lab *lab = course_find(reading->course, reader_string(&reading->yaml, node), &error);
    if (!lab)
        reader_fail(&reading->yaml, node, "%s", error.message);
    return lab;
}

static void read_labs(Reading *reading, const yaml_node_t *list) {
    YamlReader *reader = &reading->yaml;
    for (size_t i = 0; i < reading->policy->labs.count; i++) {
        LabPolicy *lab = &reading->policy->labs.items[i];
        const yaml_node_t *own = NULL;
        for (size_t j = 0; j < reader_length(reader, list); j++) {
            const yaml_node_t *node = reader_item(reader, list, j);
            const Lab *named = lab_at(reading, reader_required(reader, node, "id"));
            if (!named || strcmp(named->id, lab->lab->id) != 0)
                continue;
            if (own)
                reader_fail(reader, node, "%s is listed twice", lab->lab->id);
            own = node;
        }
        lab->offered = own || reader_length(reader, list) == 0;
        read_lab(reading, own, lab);
    }
}

static Extension read_extension(Reading *reading, const yaml_node_t *node) {
    YamlReader *reader = &reading->yaml;
    reader_expect_keys(reader, node, KEYS("student", "lab", "due", "days"));
    Extension extension = {
        .student = alloc_string(reader_string(reader, reader_required(reader, node, "student"))),
        .lab = lab_at(reading, reader_optional(reader, node, "lab"))};
    extension.due = read_due(reading, node);
    extension.days = whole_at(reader, node, "days");
    if ((extension.due != NULL) == (extension.days > 0))
        reader_fail(reader, node, "an extension has either `due` or `days`");
    if (extension.due && !extension.lab)
        reader_fail(reader, node, "an extension with `due` needs its `lab`");
    return extension;
}

Backend policy_backend_for(const char *source) {
    if (strcmp(source, "modelled") == 0 || strcmp(source, "modeled") == 0)
        return BACKEND_VIRTUAL;
    return strcmp(source, "measured") == 0 ? BACKEND_GPU : BACKEND_AUTO;
}

static void read_machine(YamlReader *reader, const yaml_node_t *root, Policy *policy) {
    const yaml_node_t *timing = reader_optional(reader, root, "timing");
    reader_expect_keys(reader, timing, KEYS("source", "percent", "full_at", "none_at"));
    const yaml_node_t *source = reader_optional(reader, timing, "source");
    const char *name = reader_string(reader, source);
    policy->backend = policy_backend_for(name);
    if (source && policy->backend == BACKEND_AUTO)
        reader_fail(reader, source, "the source is `modelled` or `measured`, not `%s`", name);
    policy->toolkit = (unsigned)whole_at(reader, root, "toolkit");
    const yaml_node_t *seed = reader_optional(reader, root, "seed");
    policy->has_seed = seed != NULL;
    policy->seed = strtoull(reader_string(reader, seed), NULL, 10);
    if (seed &&
        (!string_is_number(reader_string(reader, seed)) || policy->seed > FIELD_LARGEST_WHOLE))
        reader_fail(reader, seed, "the seed is a whole number below 2^53");
}

static SolutionRule read_solutions(YamlReader *reader, const yaml_node_t *node) {
    static const char *const names[] = {[SOLUTIONS_ON_REQUEST] = "on-request",
                                        [SOLUTIONS_AFTER_PASS] = "after-pass",
                                        [SOLUTIONS_WITHHELD] = "withheld"};
    if (!node)
        return SOLUTIONS_WITHHELD;
    const char *name = reader_string(reader, node);
    for (SolutionRule rule = 0; rule < COUNT_OF(names); rule++)
        if (strcmp(name, names[rule]) == 0)
            return rule;
    reader_fail(reader, node, "`solutions` is on-request, after-pass or withheld, not `%s`", name);
    return SOLUTIONS_WITHHELD;
}

static void read_policy(Reading *reading) {
    YamlReader *reader = &reading->yaml;
    Policy *policy = reading->policy;
    const yaml_node_t *root =
        reader_versioned_root(reader, KEYS("format", "title", "timezone", "toolkit", "seed",
                                           "timing", "late", "labs", "extensions", "solutions"));
    policy->title = text_at(reader, root, "title");
    policy->zone = text_at(reader, root, "timezone");
    if (policy->zone && !zone_exists(policy->zone))
        reader_fail(reader, reader_optional(reader, root, "timezone"),
                    "there is no time zone `%s`; use a name such as America/New_York",
                    policy->zone);
    read_machine(reader, root, policy);
    policy->solutions = read_solutions(reader, reader_optional(reader, root, "solutions"));
    read_labs(reading, reader_optional(reader, root, "labs"));
    const yaml_node_t *extensions = reader_optional(reader, root, "extensions");
    for (size_t i = 0; i < reader_length(reader, extensions); i++)
        ARRAY_PUSH(policy->extensions, read_extension(reading, reader_item(reader, extensions, i)));
}

bool policy_load(Policy *policy, const char *path, const Course *course, Error *error) {
    *policy = (Policy){0};
    for (size_t i = 0; i < course->labs.count; i++) {
        const Lab *lab = &course->labs.items[i];
        ARRAY_PUSH(
            policy->labs,
            (LabPolicy){.lab = lab,
                        .offered = true,
                        .weight = 1,
                        .late = {.max_percent = 100, .zero_after_days = INFINITY},
                        .parts = alloc_copy(lab->parts.items, lab->parts.count * sizeof(Part))});
    }
    if (!path)
        return true;
    Reading reading = {.policy = policy, .course = course};
    if (!reader_open(&reading.yaml, path, error))
        return false;
    read_policy(&reading);
    return reader_close(&reading.yaml, error);
}

void questions_free(Questions *questions) {
    for (size_t i = 0; i < questions->count; i++)
        free(questions->items[i].name);
    free(questions->items);
}

void policy_free(Policy *policy) {
    for (size_t i = 0; i < policy->labs.count; i++) {
        questions_free(&policy->labs.items[i].questions);
        free(policy->labs.items[i].column);
        free(policy->labs.items[i].due);
        free(policy->labs.items[i].parts);
    }
    for (size_t i = 0; i < policy->extensions.count; i++) {
        free(policy->extensions.items[i].student);
        free(policy->extensions.items[i].due);
    }
    free(policy->labs.items);
    free(policy->extensions.items);
    free(policy->title);
    free(policy->zone);
    *policy = (Policy){0};
}

const LabPolicy *policy_for(const Policy *policy, const char *lab_id) {
    for (size_t i = 0; i < policy->labs.count; i++)
        if (strcmp(policy->labs.items[i].lab->id, lab_id) == 0)
            return &policy->labs.items[i];
    return NULL;
}

unsigned late_days(const LateRule *rule, time_t due, time_t submitted) {
    double seconds = difftime(submitted, due);
    return seconds > rule->grace_minutes * 60 ? (unsigned)ceil(seconds / (24 * 60 * 60)) : 0;
}

double late_percent(const LateRule *rule, unsigned days) {
    if (days > rule->zero_after_days)
        return 100;
    return fmin(days * rule->percent_per_day, rule->max_percent);
}
