/* A table of text as a spreadsheet saves it: any encoding, line end and separator. */
#ifndef INTAKE_SHEET_H
#define INTAKE_SHEET_H

#include "system/files.h"

enum {
    SHEET_MAX_BYTES = 32 << 20
};

typedef struct {
    ARRAY_OF(Strings) rows; /* blank lines too, so that row i is what a spreadsheet calls i + 1 */
    char separator;
} Sheet;

/* False if a quotation is never closed. Free the sheet either way. */
bool sheet_parse(Sheet *sheet, const char *text, char separator);
void sheet_free(Sheet *sheet);
/* "" beyond the end of the row. */
const char *sheet_cell(const Sheet *sheet, size_t row, size_t column);
void sheet_set(Sheet *sheet, size_t row, size_t column, const char *value);
/* "12.5" or "12,5". */
bool sheet_number(const char *cell, double *value);

/* Appends one cell as it is, in quotes if it needs them. */
void sheet_append_cell(Text *text, const char *value);
/* Anyone's text as a cell that no spreadsheet or terminal acts on, for the caller to free. */
char *sheet_disarm(const char *value);
void sheet_append(Text *text, const Sheet *sheet);

#endif
