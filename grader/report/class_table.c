/* A class as a table in the terminal. */
#include "report/class_views.h"

#include <stdlib.h>

#include "report/phrases.h"
#include "report/table.h"
#include "score/record.h"

void class_append_table(Text *text, const json_t *records) {
    Table table = {0};
    TABLE_ROW(&table, "student", "lab", "status", "score", "first problem");
    size_t i;
    const json_t *record;
    json_array_foreach(records, i, record) {
        char *summary = phrase_summary(record);
        TABLE_ROW(&table, record_text(record, "student"), record_text(record, "lab"),
                  record_text(record, "status"), phrase_score(record).text, summary);
        free(summary);
    }
    table_finish(&table, text);
}
