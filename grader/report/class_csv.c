/* A class as grades.csv. */
#include "report/class_views.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "report/phrases.h"
#include "score/record.h"
#include "system/utf8.h"

static const char *const columns[] = {"student",   "name",    "lab",  "status", "score",
                                      "max_score", "backend", "file", "reason"};

static void append_cell(Text *text, const char *value, size_t column) {
    Text cell = {0};
    /* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
    const char *first = value + strspn(value, " \t");
    if (*first && strchr("=+-@", *first))
        text_format(&cell, "'");
    utf8_append_inert(&cell, value);
    if (strpbrk(text_string(&cell), ",;\" ")) {
        size_t room = 2 * cell.length + 2;
        char *quoted = alloc_zeroed(room, 1);
        text_append(text, quoted, csv_write(quoted, room, cell.data, cell.length));
        free(quoted);
    } else {
        text_format(text, "%s", text_string(&cell));
    }
    text_format(text, "%s", column + 1 < COUNT_OF(columns) ? "," : "\n");
    text_free(&cell);
}

void class_append_csv(Text *text, const json_t *records) {
    for (size_t column = 0; column < COUNT_OF(columns); column++)
        append_cell(text, columns[column], column);
    size_t i;
    const json_t *record;
    json_array_foreach(records, i, record)
        for (size_t column = 0; column < COUNT_OF(columns); column++) {
            Phrase number = phrase_points(record, columns[column]);
            append_cell(text, *number.text ? number.text : record_text(record, columns[column]),
                        column);
        }
}
