#include "intake/sheet.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "system/utf8.h"

typedef struct {
    Sheet *sheet;
    Strings row;
} Parse;

static void take_cell(void *bytes, size_t size, void *context) {
    strings_take(&((Parse *)context)->row, alloc_substring(bytes ? bytes : "", size));
}

static void take_row(int end, void *context) {
    (void)end;
    Parse *parse = context;
    ARRAY_PUSH(parse->sheet->rows, parse->row);
    parse->row = (Strings){0};
}

static int is_space(unsigned char character) {
    return character == ' ';
}

/* libcsv reports an open quotation only in a mode that also refuses `Ann "Nan" Lee`. */
static bool ends_in_quotation(const Sheet *sheet, const char *last_cell) {
    const Strings *row = sheet->rows.count > 0 ? &ARRAY_LAST(sheet->rows) : NULL;
    return !row || row->count != 1 || strcmp(row->items[0], last_cell) != 0;
}

bool sheet_parse(Sheet *sheet, const char *text, char separator) {
    *sheet = (Sheet){.separator = separator};
    Parse parse = {sheet};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_space);
    char *marked = alloc_format("%s%send", text, string_has_suffix(text, "\n") ? "" : "\n");
    csv_parse(&parser, marked, strlen(marked), take_cell, take_row, &parse);
    csv_fini(&parser, take_cell, take_row, &parse);
    csv_free(&parser);
    free(marked);
    strings_free(&parse.row);
    if (ends_in_quotation(sheet, "end"))
        return false;
    strings_free(&sheet->rows.items[--sheet->rows.count]);
    return true;
}

void sheet_free(Sheet *sheet) {
    for (size_t i = 0; i < sheet->rows.count; i++)
        strings_free(&sheet->rows.items[i]);
    free(sheet->rows.items);
    *sheet = (Sheet){0};
}

const char *sheet_cell(const Sheet *sheet, size_t row, size_t column) {
    return row < sheet->rows.count && column < sheet->rows.items[row].count
               ? sheet->rows.items[row].items[column]
               : "";
}

void sheet_set(Sheet *sheet, size_t row, size_t column, const char *value) {
    Strings *cells = &sheet->rows.items[row];
    while (cells->count <= column)
        STRINGS_ADD(cells, "");
    char *copy = alloc_string(value);
    free(cells->items[column]);
    cells->items[column] = copy;
}

bool sheet_number(const char *cell, double *value) {
    char plain[32], *end;
    SET_FIELD(plain, "%s", cell);
    char *comma = strchr(plain, ',');
    if (comma && strchr(comma, '.')) /* 1,000.00 */
        memmove(comma, comma + 1, strlen(comma));
    else if (comma)
        *comma = '.';
    *value = strtod(plain, &end);
    return end != plain && !*end && plain[strspn(plain, "0123456789.")] == '\0';
}

void sheet_append_cell(Text *text, const char *value) {
    if (!strpbrk(value, ",;|\" \t\n")) {
        text_format(text, "%s", value);
        return;
    }
    size_t room = 2 * strlen(value) + 2;
    char *quoted = alloc_zeroed(room, 1);
    text_append(text, quoted, csv_write(quoted, room, value, strlen(value)));
    free(quoted);
}

char *sheet_disarm(const char *value) {
    Text cell = {0};
    /* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
    const char *first = value + strspn(value, " \t");
    if (*first && strchr("=+-@", *first))
        text_format(&cell, "'");
    utf8_append_inert(&cell, value);
    return text_take(&cell);
}

void sheet_append(Text *text, const Sheet *sheet) {
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const Strings *row = &sheet->rows.items[i];
        for (size_t j = 0; j < row->count; j++) {
            sheet_append_cell(text, row->items[j]);
            text_format(text, "%c", j + 1 < row->count ? sheet->separator : '\n');
        }
    }
}
