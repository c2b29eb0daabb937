#include "report/student_page.h"

#include <stdlib.h>
#include <string.h>

#include "report/feedback.h"
#include "report/html.h"
#include "report/phrases.h"
#include "report/template.h"
#include "score/record.h"
#include "system/fields.h"

enum {
    TAB_WIDTH = 4,
    MOST_LINES = 5000 /* after which only those with a finding are shown */
};

static void append_parts(Text *text, const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts")) {
        char *remarks = feedback_part_remarks(part);
        TEMPLATE(text, "student-part", TEMPLATE_FIELD(part, "name"),
                 {"status", phrase_status(part)}, {"score", phrase_score(part).text},
                 {"remarks", remarks});
        free(remarks);
    }
}

static void append_marks(Text *text, const json_t *record) {
    EACH_JSON(mark, json_object_get(record, "marks"))
        TEMPLATE(text, "student-mark", TEMPLATE_FIELD(mark, "question"),
                 TEMPLATE_FIELD(mark, "comment"),
                 {"score", record_has_score(mark) ? phrase_score(mark).text : ""});
}

static void append_outputs(Text *text, const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (*field_text(part, "output"))
            TEMPLATE(text, "output", {"part", field_text(part, "name")},
                     TEMPLATE_FIELD(part, "output"));
}

static void append_finding(Text *text, const json_t *finding, size_t number) {
    Text notes = {0};
    TEMPLATE(&notes, "finding-note", TEMPLATE_FIELD(finding, "note"));
    EACH_JSON(fact, json_object_get(finding, "evidence"))
        if (json_is_string(fact))
            TEMPLATE(&notes, "finding-note", {"note", json_string_value(fact)});
    TEMPLATE(text, "finding", {"number", phrase_format("%zu", number).text},
             TEMPLATE_FIELD(finding, "severity"), TEMPLATE_FIELD(finding, "kind"),
             TEMPLATE_FIELD(finding, "message"), TEMPLATE_FIELD(finding, "label"),
             TEMPLATE_FIELD(finding, "part"), TEMPLATE_FIELD(finding, "case"),
             TEMPLATE_FIELD(finding, "help"), {"notes", text_string(&notes)});
    text_free(&notes);
}

static bool is_shown(const json_t *place, const Source *source) {
    for (size_t i = 0; i < source->files.count; i++) {
        const SourceFile *file = &source->files.items[i];
        char *line = field_equals(place, "file", file->name)
                         ? source_line(file, (unsigned)field_whole(place, "line"))
                         : NULL;
        bool exists = line != NULL;
        free(line);
        if (exists)
            return true;
    }
    return false;
}

static Phrase line_of(const json_t *place) {
    return phrase_format("%.0f", field_number(place, "line"));
}

/* A finding whose line is on the page is shown under that line, and has only a link here. */
static void append_findings(Text *text, const json_t *record, const Source *source) {
    EACH_JSON(finding, json_object_get(record, "findings")) {
        if (is_shown(finding, source))
            TEMPLATE(text, "finding-link", {"number", phrase_format("%zu", finding_index).text},
                     {"line", line_of(finding).text}, TEMPLATE_FIELD(finding, "severity"),
                     TEMPLATE_FIELD(finding, "kind"), TEMPLATE_FIELD(finding, "message"));
        else
            append_finding(text, finding, finding_index);
    }
}

/* Frees `markup`. */
static void annotate(json_t *annotations, const json_t *place, Text *markup) {
    field_add_text(annotations, line_of(place).text, text_string(markup));
    text_free(markup);
}

/* What goes under each line of a file, as a list of markup, by the line's number. */
static json_t *annotations_of(const json_t *record, const SourceFile *file) {
    json_t *annotations = json_object();
    EACH_JSON(finding, json_object_get(record, "findings")) {
        const json_t *other = json_object_get(finding, "other");
        Text markup = {0};
        if (field_equals(finding, "file", file->name)) {
            append_finding(&markup, finding, finding_index);
            annotate(annotations, finding, &markup);
        }
        if (field_equals(other, "file", file->name)) {
            TEMPLATE(&markup, "finding-other-line", TEMPLATE_FIELD(finding, "severity"),
                     TEMPLATE_FIELD(finding, "kind"), TEMPLATE_FIELD(other, "label"),
                     {"line", line_of(finding).text});
            annotate(annotations, other, &markup);
        }
    }
    return annotations;
}

static void append_line(Text *text, const char *line, const char *number,
                        const json_t *annotations) {
    Text spaced = {0}, findings = {0};
    while (*line) {
        size_t plain = strcspn(line, "\t");
        text_append(&spaced, line, plain);
        line += plain;
        if (*line) {
            text_append(&spaced, "    ", TAB_WIDTH - spaced.length % TAB_WIDTH);
            line++;
        }
    }
    EACH_JSON(markup, annotations)
        text_format(&findings, "%s", json_string_value(markup));
    TEMPLATE(text, "source-line", {"findings", text_string(&findings)}, {"number", number},
             {"text", text_string(&spaced)});
    text_free(&spaced);
    text_free(&findings);
}

static void append_file(Text *text, const json_t *record, const SourceFile *file) {
    json_t *annotations = annotations_of(record, file);
    Strings lines = strings_split(file->text, '\n');
    Text shown = {0};
    for (size_t i = 0; i < lines.count; i++) {
        Phrase number = phrase_format("%zu", i + 1);
        const json_t *under = json_object_get(annotations, number.text);
        if (i < MOST_LINES || under)
            append_line(&shown, lines.items[i], number.text, under);
    }
    TEMPLATE(text, "source", {"name", file->name}, {"lines", text_string(&shown)},
             {"cut_at", lines.count > MOST_LINES ? phrase_format("%d", MOST_LINES).text : ""});
    text_free(&shown);
    strings_free(&lines);
    json_decref(annotations);
}

static void append_summary(Text *text, const json_t *record, const Source *source) {
    Text parts = {0}, marks = {0}, findings = {0}, outputs = {0};
    append_parts(&parts, record);
    append_marks(&marks, record);
    append_findings(&findings, record, source);
    append_outputs(&outputs, record);
    char *remarks = feedback_total_remarks(record);
    TEMPLATE(text, "student", TEMPLATE_FIELD(record, "title"), TEMPLATE_FIELD(record, "name"),
             TEMPLATE_FIELD(record, "lab"), TEMPLATE_FIELD(record, "status"),
             TEMPLATE_FIELD(record, "reason"), TEMPLATE_FIELD(record, "group"),
             TEMPLATE_FIELD(record, "submitted"), TEMPLATE_FIELD(record, "due"),
             {"is_extended", template_flag(field_is_true(record, "extended"))},
             {"has_score", template_flag(record_has_score(record))},
             {"score", phrase_score(record).text}, {"remarks", remarks},
             {"parts", text_string(&parts)}, {"marks", text_string(&marks)},
             {"findings", text_string(&findings)}, {"outputs", text_string(&outputs)});
    free(remarks);
    text_free(&parts);
    text_free(&marks);
    text_free(&findings);
    text_free(&outputs);
}

void student_page_append(Text *text, const json_t *record, const Source *source) {
    Path title = path_format("%s: %s", field_text(record, "lab"), field_text(record, "name"));
    HtmlFrame frame = html_results_frame(title.text, false);
    html_begin(text, &frame);
    append_summary(text, record, source);
    for (size_t i = 0; i < source->files.count; i++)
        append_file(text, record, &source->files.items[i]);
    char *unused = fields_join(json_object_get(record, "unused"));
    TEMPLATE(text, "student-footer", {"unused", unused}, TEMPLATE_FIELD(record, "device"),
             TEMPLATE_FIELD(record, "toolchain"), TEMPLATE_FIELD(record, "sha256"));
    free(unused);
    html_end(text, &frame);
}
