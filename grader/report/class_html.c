/* A class as index.html: one static page, with no script, that links to each student's feedback. */
#include "report/class_views.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/phrases.h"
#include "score/record.h"
#include "system/utf8.h"

static const char head[] =
    "<!doctype html>\n"
    "<html lang=\"en\">\n"
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\"\n"
    "      content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>Class results</title>\n"
    "<style>\n"
    ":root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }\n"
    "body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }\n"
    "table { border-collapse: collapse; width: 100%; }\n"
    "th, td { padding: .3rem .7rem; text-align: left; border-bottom: 1px solid #8885; }\n"
    ".score { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }\n"
    ".no-verdict { background: #fa03; }\n"
    "</style>\n"
    "<h1>Class results</h1>\n";

static void append_escaped(Text *text, const char *string) {
    Text inert = {0};
    utf8_append_inert(&inert, string);
    for (const char *next = text_string(&inert); *next; next++)
        if (strchr("<>&\"'", *next))
            text_format(text, "&#%d;", *next);
        else
            text_append(text, next, 1);
    text_free(&inert);
}

static void append_url_step(Text *text, const char *name) {
    text_format(text, "/");
    for (const unsigned char *next = (const unsigned char *)name; *next; next++)
        if (isalnum(*next) || strchr("-_.", *next))
            text_format(text, "%c", *next);
        else
            text_format(text, "%%%02X", *next);
}

static void append_cell(Text *text, const char *value) {
    text_format(text, "<td>");
    append_escaped(text, value);
    text_format(text, "</td>");
}

static void append_row(Text *text, const json_t *record) {
    text_format(text, "<tr%s><td><a href=\"" CLASS_STUDENTS_FOLDER,
                record_has_score(record) ? "" : " class=\"no-verdict\"");
    append_url_step(text, record_text(record, "student"));
    append_url_step(text, record_text(record, "lab"));
    text_format(text, ".txt\">");
    append_escaped(text, record_text(record, "student"));
    text_format(text, "</a></td>");
    append_cell(text, record_text(record, "lab"));
    append_cell(text, record_text(record, "status"));
    text_format(text, "<td class=\"score\">%s</td>", phrase_score(record).text);
    char *summary = phrase_summary(record);
    append_cell(text, summary);
    free(summary);
    text_format(text, "</tr>\n");
}

void class_append_html(Text *text, const json_t *records) {
    size_t i, undecided = 0;
    const json_t *record;
    json_array_foreach(records, i, record)
        undecided += !record_has_score(record);
    text_format(text, "%s<p>Results: %zu. Without a verdict: %zu. ", head, json_array_size(records),
                undecided);
    text_format(text, "The same grades are in <a href=\"grades.csv\">grades.csv</a>.</p>\n"
                      "<table>\n<tr><th>Student</th><th>Lab</th><th>Status</th>"
                      "<th class=\"score\">Score</th><th>First problem</th></tr>\n");
    json_array_foreach(records, i, record)
        append_row(text, record);
    text_format(text, "</table>\n</html>\n");
}
