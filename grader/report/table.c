#include "report/table.h"

#include <stdlib.h>

#include "system/utf8.h"

enum {
    GAP = 2
};

void table_add_row(Table *table, const char *const *cells) {
    Strings row = {0};
    for (; *cells; cells++) {
        Text cell = {0};
        utf8_append_inert(&cell, *cells);
        strings_take(&row, text_take(&cell));
    }
    ARRAY_PUSH(*table, row);
}

void table_finish(Table *table, Text *text) {
    ARRAY_OF(size_t) widths = {0};
    for (size_t i = 0; i < table->count; i++)
        for (size_t j = 0; j < table->items[i].count; j++) {
            if (j == widths.count)
                ARRAY_PUSH(widths, 0);
            widths.items[j] = MAX_OF(widths.items[j], utf8_width(table->items[i].items[j]));
        }
    for (size_t i = 0; i < table->count; i++) {
        Strings *row = &table->items[i];
        size_t padding = 0; /* written only before more text, so that no line ends in spaces */
        for (size_t j = 0; j < row->count && j < widths.count; j++) {
            if (*row->items[j]) {
                text_format(text, "%*s%s", (int)padding, "", row->items[j]);
                padding = 0;
            }
            padding += widths.items[j] + GAP - utf8_width(row->items[j]);
        }
        text_format(text, "\n");
        strings_free(row);
    }
    free(widths.items);
    free(table->items);
    *table = (Table){0};
}
