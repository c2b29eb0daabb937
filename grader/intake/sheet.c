#include "intake/sheet.h"

#include <csv.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/unum.h>

#include "system/encoding.h"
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

/* libcsv reports an unclosed quotation only in its strict mode, which also refuses `Ann "Nan"
 * Lee`. So sheet_parse adds a sentinel row to the text. If that does not come out as a row of
 * its own, a quotation has swallowed it. */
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

char *sheet_plain_cell(const Sheet *sheet, size_t row, size_t column) {
    return g_strstrip(encoding_plain_spaces(sheet_cell(sheet, row, column)));
}

void sheet_set(Sheet *sheet, size_t row, size_t column, const char *value) {
    Strings *cells = &sheet->rows.items[row];
    while (cells->count <= column)
        STRINGS_ADD(cells, "");
    char *copy = alloc_string(value);
    free(cells->items[column]);
    cells->items[column] = copy;
}

/* In the order in which they are tried, so that "1,250" is 1.25 and "1,250.00" is 1250. */
static const struct {
    const char *locale;
    const UChar *pattern;
} number_forms[] = {
    {"en", u"0.#"}, {"de", u"0.#"}, {"en", u"#,##0.#"}, {"de", u"#,##0.#"}, {"fr", u"#,##0.#"},
};

static bool read_number(size_t form, const UChar *text, double *value) {
    static UNumberFormat *formats[COUNT_OF(number_forms)];
    UErrorCode status = U_ZERO_ERROR;
    if (!formats[form])
        formats[form] = alloc_required(unum_open(UNUM_PATTERN_DECIMAL, number_forms[form].pattern,
                                                 -1, number_forms[form].locale, NULL, &status));
    int32_t end = 0;
    double number = unum_parseDouble(formats[form], text, -1, &end, &status);
    if (U_FAILURE(status) || text[end] != 0)
        return false;
    *value = number;
    return true;
}

bool sheet_number(const char *cell, double *value) {
    g_autofree char *plain = g_strstrip(encoding_plain_spaces(cell));
    *value = 0;
    /* ICU would take a sign, an exponent and "NaN" too. */
    if (plain[strspn(plain, "0123456789., ")] != '\0')
        return false;
    g_autofree UChar *text = alloc_required(g_utf8_to_utf16(plain, -1, NULL, NULL, NULL));
    for (size_t form = 0; form < COUNT_OF(number_forms); form++)
        if (read_number(form, text, value))
            return true;
    return false;
}

char *sheet_date_text(double days, bool shows_midnight) {
    const double seconds_in_day = 24 * 60 * 60, seconds = round(days * seconds_in_day);
    /* Counting from the 30th allows for 29 February 1900, which Excel believes in. */
    g_autoptr(GDateTime) start = g_date_time_new_utc(1899, 12, 30, 0, 0, 0);
    g_autoptr(GDateTime) time = g_date_time_add_seconds(start, seconds);
    bool has_seconds = g_date_time_get_second(time) != 0;
    if (days < 1)
        return g_date_time_format(time, has_seconds ? "%T" : "%R");
    if (!shows_midnight && fmod(seconds, seconds_in_day) == 0)
        return g_date_time_format(time, "%F");
    return g_date_time_format(time, has_seconds ? "%F %T" : "%F %R");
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
