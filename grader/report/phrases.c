#include "report/phrases.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "score/rescore.h"
#include "system/fields.h"

Phrase phrase_format(const char *format, ...) {
    Phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

Phrase phrase_amount(double points) {
    return phrase_format("%.10g", round(points * 100) / 100);
}

Phrase phrase_points(const json_t *object, const char *field) {
    if (!json_is_number(json_object_get(object, field)))
        return (Phrase){0};
    return phrase_amount(field_number(object, field));
}

Phrase phrase_exact(const json_t *object, const char *field) {
    Phrase phrase = {0};
    if (json_is_number(json_object_get(object, field)))
        SET_FIELD(phrase.text, "%.10g", field_number(object, field));
    return phrase;
}

const char *phrase_status(const json_t *scored) {
    bool is_written = field_equals(scored, "name", RESCORE_WRITTEN_PART);
    if (is_written && record_has_status(scored, "unsupported"))
        return record_has_score(scored) ? "marked" : "unmarked";
    return field_text(scored, "status");
}

Phrase phrase_score(const json_t *object) {
    Phrase phrase;
    SET_FIELD(phrase.text, "%s / %s",
              record_has_score(object) ? phrase_points(object, "score").text : "-",
              phrase_points(object, "max_score").text);
    return phrase;
}

Phrase phrase_both_scores(const json_t *record) {
    Phrase phrase = phrase_score(record);
    const json_t *in_course = json_object_get(record, RECORD_IN_COURSE);
    if (in_course)
        SET_FIELD(phrase.text, "%.20s (course: %.20s)", phrase_score(record).text,
                  phrase_score(in_course).text);
    return phrase;
}

/* Three significant figures, for a value from 1 to 999. */
static int decimals_for(double value) {
    if (value < 10)
        return 2;
    return value < 100 ? 1 : 0;
}

Phrase phrase_duration(const json_t *timing, const char *field) {
    static const char *const units[] = {"s", "ms", "us"};
    double value = field_number(timing, field);
    if (value <= 0)
        return (Phrase){0};
    size_t unit = 0;
    for (; value < 0.9995 && unit + 1 < COUNT_OF(units); unit++)
        value *= 1000;
    return phrase_format("%.*f %s", decimals_for(value), value, units[unit]);
}

static char *finding_summary(const json_t *record, const char *severity) {
    EACH_JSON(finding, json_object_get(record, "findings")) {
        if (strcmp(field_text(finding, "severity"), severity) != 0)
            continue;
        Text text = {0};
        text_format(&text, "%s", field_text(finding, "kind"));
        if (*field_text(finding, "part"))
            text_format(&text, " in %s", field_text(finding, "part"));
        if (field_number(finding, "line") > 0)
            text_format(&text, ", line %.0f", field_number(finding, "line"));
        return text_take(&text);
    }
    return NULL;
}

static char *part_summary(const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts")) {
        const json_t *timing = json_object_get(part, "timing");
        if (record_has_status(part, "missing"))
            return alloc_format("%s is missing", field_text(part, "name"));
        if (field_is_true(timing, "failed"))
            return alloc_format("%s fails at the timed size", field_text(part, "name"));
        if (field_number(timing, "score") < field_number(timing, "max_score"))
            return alloc_format("%s takes %.1f times par", field_text(part, "name"),
                                field_number(timing, "ratio"));
    }
    return NULL;
}

bool phrase_awaits_marks(const json_t *record) {
    const json_t *written = rescore_part(record, RESCORE_WRITTEN_PART);
    return *field_text(record, "reason") &&
           field_equals(written, "reason", field_text(record, "reason"));
}

Phrase phrase_score_so_far(const json_t *record) {
    if (!phrase_awaits_marks(record))
        return phrase_score(record);
    double sum = 0;
    EACH_JSON(part, json_object_get(record, "parts"))
        sum += field_number(part, "score");
    Phrase phrase;
    SET_FIELD(phrase.text, "%.20s+? / %.20s", phrase_amount(sum).text,
              phrase_points(record, "max_score").text);
    return phrase;
}

char *phrase_summary(const json_t *record) {
    /* A whole class may be waiting for marks, and that reason would hide each student's mistake. */
    if (*field_text(record, "reason") && !phrase_awaits_marks(record))
        return alloc_string(field_text(record, "reason"));
    char *summary = finding_summary(record, "error");
    if (!summary)
        summary = part_summary(record);
    if (!summary)
        summary = finding_summary(record, "warning");
    return summary ? summary : alloc_string(field_text(record, "reason"));
}

const char *phrase_other_name(const json_t *record) {
    const char *name = field_text(record, "name");
    return strcmp(name, field_text(record, "student")) == 0 ? "" : name;
}
