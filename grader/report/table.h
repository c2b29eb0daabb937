/* A table for the terminal, with aligned columns and inert cells. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "system/string_list.h"

typedef ARRAY_OF(Strings) Table;

void table_add_row(Table *table, const char *const *cells);
#define TABLE_ROW(table, ...) table_add_row((table), (const char *const[]){__VA_ARGS__, NULL})
/* Appends the table to `text`, and frees it. */
void table_finish(Table *table, Text *text);

#endif
