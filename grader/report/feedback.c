#include "report/feedback.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/phrases.h"
#include "report/table.h"
#include "report/value_view.h"
#include "score/record.h"
#include "system/fields.h"
#include "system/utf8.h"

enum {
    OUTPUT_LINES = 12
};

static void append_line(Text *text, const char *prefix, const char *rest) {
    if (!*rest)
        return;
    text_format(text, "%s", prefix);
    utf8_append_inert(text, rest);
    text_format(text, "\n");
}

static int line_of(const json_t *place) {
    return (int)field_whole(place, "line");
}

static bool in_same_file(const json_t *place, const json_t *other) {
    return strcmp(field_text(place, "file"), field_text(other, "file")) == 0;
}

static void append_quote(Text *text, const json_t *place, int gutter, bool with_source) {
    const char *source = field_text(place, "source");
    char prefix[64];
    SET_FIELD(prefix, "%*d | ", gutter, line_of(place));
    if (with_source)
        append_line(text, prefix, source);
    SET_FIELD(prefix, "%*s | %*s", gutter, "", (int)MIN_OF(strspn(source, " \t"), 40), "");
    append_line(text, prefix, field_text(place, "label"));
}

static void append_location(Text *text, const json_t *place, int gutter) {
    utf8_format_inert(text, "%*s--> %s", gutter, "", field_text(place, "file"));
    if (line_of(place) > 0)
        text_format(text, ":%d", line_of(place));
}

static void append_context(Text *text, const json_t *finding) {
    if (*field_text(finding, "part"))
        utf8_format_inert(text, " (%s%s%s)", field_text(finding, "part"),
                          *field_text(finding, "case") ? ", " : "", field_text(finding, "case"));
}

/* Two lines of one file are quoted in the order that they stand in. */
static void append_places(Text *text, const json_t *finding) {
    const json_t *other = json_object_get(finding, "other");
    int gutter = MAX_OF(2, snprintf(NULL, 0, "%d", MAX_OF(line_of(finding), line_of(other))));
    append_location(text, finding, gutter);
    append_context(text, finding);
    text_format(text, "\n");
    if (!other) {
        append_quote(text, finding, gutter, true);
    } else if (!in_same_file(finding, other)) {
        append_quote(text, finding, gutter, true);
        append_location(text, other, gutter);
        text_format(text, "\n");
        append_quote(text, other, gutter, true);
    } else if (line_of(other) < line_of(finding)) {
        append_quote(text, other, gutter, true);
        append_quote(text, finding, gutter, true);
    } else {
        append_quote(text, finding, gutter, true);
        append_quote(text, other, gutter, line_of(other) != line_of(finding));
    }
}

void feedback_append_findings(Text *text, const json_t *findings) {
    EACH_JSON(finding, findings) {
        utf8_format_inert(text, "%s[%s]", field_text(finding, "severity"),
                          field_text(finding, "kind"));
        append_line(text, ": ", field_text(finding, "message"));
        append_places(text, finding);
        append_line(text, "note: ", field_text(finding, "note"));
        if (field_number(finding, "count") > 1)
            text_format(text, "note: %.0f more like it\n", field_number(finding, "count") - 1);
        EACH_JSON(fact, json_object_get(finding, "evidence"))
            append_line(text, "note: ", json_is_string(fact) ? json_string_value(fact) : "");
        append_line(text, "help: ", field_text(finding, "help"));
        text_format(text, "\n");
    }
}

static void append_output(Text *text, const json_t *part) {
    Strings lines = strings_split(field_text(part, "output"), '\n');
    if (lines.count == 0)
        return;
    utf8_format_inert(text, "`%s` printed:", field_text(part, "name"));
    text_format(text, "\n");
    for (size_t i = 0; i < lines.count && i < OUTPUT_LINES; i++)
        append_line(text, "   > ", lines.items[i]);
    if (lines.count > OUTPUT_LINES)
        text_format(text, "   > ...\n");
    text_format(text, "\n");
    strings_free(&lines);
}

static void append_timing(Text *remarks, const json_t *timing) {
    if (field_is_true(timing, "failed"))
        text_format(remarks, "fails at the timed size");
    else
        text_format(remarks, "%s%s %s, %.2f times par",
                    field_is_true(timing, "at_least") ? "at least " : "",
                    phrase_duration(timing, "seconds").text, field_text(timing, "source"),
                    field_number(timing, "ratio"));
    if (json_object_get(timing, "cpu_seconds"))
        text_format(remarks, " (CPU %s)", phrase_duration(timing, "cpu_seconds").text);
    if (*field_text(timing, "note"))
        text_format(remarks, ", since %s", field_text(timing, "note"));
    if (field_number(timing, "score") < field_number(timing, "max_score"))
        text_format(remarks, ": %s for time", phrase_score(timing).text);
    else if (json_object_get(timing, "share_of_limit"))
        text_format(remarks, ", %.0f%% of the limit", 100 * field_number(timing, "share_of_limit"));
    if (*field_text(timing, "caution"))
        text_format(remarks, " (an estimate: %s)", field_text(timing, "caution"));
}

/* Starts the next of a list of remarks. */
static void separate(Text *remarks) {
    if (remarks->length > 0)
        text_format(remarks, "; ");
}

static void append_timed_cases(Text *remarks, const json_t *timing) {
    EACH_JSON(timed, json_object_get(timing, "cases")) {
        separate(remarks);
        text_format(remarks, "%s: ", field_text(timed, "name"));
        append_timing(remarks, timed);
    }
}

/* "3 / 5 for NAME". */
static void append_share(Text *remarks, const json_t *scored, const char *name) {
    separate(remarks);
    text_format(remarks, "%s for %s", phrase_score(scored).text, name);
}

static void append_groups(Text *remarks, const json_t *part) {
    if (record_has_status(part, "failed"))
        EACH_JSON(group, json_object_get(part, "groups"))
            append_share(remarks, group, field_text(group, "name"));
    if (field_number(part, "absent_cases") > 0) {
        separate(remarks);
        text_format(remarks, "an estimate: this copy lacks %.0f of the cases",
                    field_number(part, "absent_cases"));
    }
}

static void append_override(Text *remarks, const json_t *scored) {
    const json_t *override = json_object_get(scored, "override");
    if (!override)
        return;
    separate(remarks);
    text_format(remarks, "set by %s: %s", field_text(override, "author"),
                field_text(override, "reason"));
}

char *feedback_part_remarks(const json_t *part) {
    Text remarks = {0};
    const json_t *timing = json_object_get(part, "timing");
    if (json_object_get(timing, "cases"))
        append_timed_cases(&remarks, timing);
    else if (timing)
        append_timing(&remarks, timing);
    append_groups(&remarks, part);
    const char *name;
    json_t *habit;
    json_object_foreach(json_object_get(part, "habits"), name, habit)
        if (field_number(habit, "score") < field_number(habit, "max_score"))
            append_share(&remarks, habit, name);
    append_override(&remarks, part);
    return text_take(&remarks);
}

char *feedback_total_remarks(const json_t *record) {
    Text remarks = {0};
    const json_t *late = json_object_get(record, "late");
    double days = field_number(late, "days");
    if (days > 0)
        text_format(&remarks, "%.0f %s late", days, days > 1 ? "days" : "day");
    else if (late)
        text_format(&remarks, "marked late");
    if (field_number(late, "penalty") > 0)
        text_format(&remarks, ": %s points off", phrase_points(late, "penalty").text);
    append_override(&remarks, record);
    return text_take(&remarks);
}

/* Takes over `remarks`. */
static void add_row(Table *table, const char *name, const json_t *scored, char *remarks) {
    TABLE_ROW(table, name, phrase_status(scored), phrase_score(scored).text, remarks);
    free(remarks);
}

static void append_heading(Text *text, const json_t *record) {
    utf8_append_inert(text, field_text(record, "lab"));
    if (*field_text(record, "file")) {
        utf8_format_inert(text, ": %s (%s", field_text(record, "file"),
                          field_text(record, "device"));
        if (json_object_get(record, "seed"))
            text_format(text, ", seed %.0f", field_number(record, "seed"));
        text_format(text, ")");
    }
    text_format(text, "\n\n");
}

static void append_marks(Text *text, const json_t *record) {
    EACH_JSON(mark, json_object_get(record, "marks")) {
        utf8_format_inert(text, "question %s", field_text(mark, "question"));
        text_format(text, ": %s\n", record_has_score(mark) ? phrase_score(mark).text : "no points");
        Strings lines = strings_split(field_text(mark, "comment"), '\n');
        for (size_t i = 0; i < lines.count; i++)
            append_line(text, "   > ", lines.items[i]);
        text_format(text, "\n");
        strings_free(&lines);
    }
}

void feedback_append_record(Text *text, const json_t *record) {
    append_heading(text, record);
    feedback_append_findings(text, json_object_get(record, "findings"));
    EACH_JSON(part, json_object_get(record, "parts")) {
        if (!json_object_get(part, "cells"))
            value_view_append(text, json_object_get(json_object_get(part, "smallest"), "values"));
        append_output(text, part);
    }
    append_marks(text, record);
    feedback_append_scores(text, record);
}

void feedback_append_scores(Text *text, const json_t *record) {
    Table table = {0};
    EACH_JSON(part, json_object_get(record, "parts"))
        add_row(&table, field_text(part, "name"), part, feedback_part_remarks(part));
    add_row(&table, "total", record, feedback_total_remarks(record));
    const json_t *in_course = json_object_get(record, RECORD_IN_COURSE);
    if (in_course)
        TABLE_ROW(&table, "course", "", phrase_score(in_course).text,
                  "by its own points and curves");
    table_finish(&table, text);
    append_line(text, "\n", field_text(record, "reason"));
    if (!record_has_score(record))
        text_format(text, "This is not a score of 0: %s.\n",
                    record_has_status(record, record_status_name(RECORD_ERROR))
                        ? "the fault is the grader's or the machine's"
                        : "a person has to look at it");
}
