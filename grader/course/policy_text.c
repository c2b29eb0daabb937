#include "course/policy_text.h"

#include <math.h>
#include <stdlib.h>

#include "system/utf8.h"

typedef struct {
    char text[32];
} Numeral;

/* Exact, and as short as it was typed. */
static Numeral numeral(double value) {
    Numeral written;
    SET_FIELD(written.text, "%.15g", value);
    if (strtod(written.text, NULL) != value)
        SET_FIELD(written.text, "%.17g", value);
    return written;
}

/* A line, unless `value` is null. A string of JSON is also one of YAML. */
static void append_quoted(Text *text, const char *lead, const char *value) {
    if (!value)
        return;
    json_t *string = utf8_json(value);
    char *quoted = alloc_required(json_dumps(string, JSON_ENCODE_ANY));
    text_format(text, "%s: %s\n", lead, quoted);
    free(quoted);
    json_decref(string);
}

static void append_late(Text *text, const LateRule *late) {
    text_format(text, "    late: {percent_per_day: %s, max_percent: %s, grace_minutes: %s",
                numeral(late->percent_per_day).text, numeral(late->max_percent).text,
                numeral(late->grace_minutes).text);
    if (isfinite(late->zero_after_days))
        text_format(text, ", zero_after_days: %s", numeral(late->zero_after_days).text);
    text_format(text, "}\n");
}

static void append_lab(Text *text, const LabPolicy *lab) {
    append_quoted(text, "  - id", lab->lab->id);
    append_late(text, &lab->late);
    text_format(text, "    parts:\n");
    for (size_t i = 0; i < lab->lab->parts.count; i++) {
        const Part *part = &lab->parts[i];
        text_format(text, "      %s: {points: %s", part->name, numeral(part->points).text);
        if (part->timed)
            text_format(text, ", timing: {points: %s, full_at: %s, none_at: %s}",
                        numeral(part->timing.points).text, numeral(part->timing.full_at).text,
                        numeral(part->timing.none_at).text);
        text_format(text, "}\n");
    }
}

void policy_append_for_autograder(Text *text, const Policy *policy, const LabPolicy *lab) {
    text_format(text, "format: 1\n");
    if (policy->has_seed)
        text_format(text, "seed: %llu\n", (unsigned long long)policy->seed);
    text_format(text, "labs:\n");
    append_lab(text, lab);
}

void policy_append_for_students(Text *text, const Policy *policy) {
    text_format(text, "format: 1\n");
    append_quoted(text, "title", policy->title);
    append_quoted(text, "timezone", policy->zone);
    text_format(text, "toolkit: %u\ntiming: {source: %s}\nsolutions: withheld\nlabs:\n",
                policy->toolkit, policy->backend == BACKEND_GPU ? "measured" : "modelled");
    for (size_t i = 0; i < policy->labs.count; i++) {
        const LabPolicy *lab = &policy->labs.items[i];
        if (!lab->offered)
            continue;
        append_lab(text, lab);
        append_quoted(text, "    due", lab->due);
        text_format(text, "    weight: %s\n", numeral(lab->weight).text);
        if (lab->written_points > 0)
            text_format(text, "    written_points: %s\n", numeral(lab->written_points).text);
    }
}
