/* An .xlsx file (ECMA-376) is a zip of XML parts. The workbook part lists the worksheets, and its
 * relationships say which part holds each of them, the shared strings and the styles.
 *
 * A cell holds a number or the index of a shared string. A date is a number of days, and only its
 * style's number format tells it from any other number. Empty cells and rows are not stored, so
 * each cell has its own address. */
#include "intake/workbook.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "intake/unpacker.h"

enum {
    MOST_XML_MIB = 128,
    MOST_CELLS = 8 << 20, /* with the empty ones before them, in all worksheets */
    DAYS_BEFORE_1904 = 1462,
};

typedef struct {
    bool has_date, has_clock;
    int digits; /* that a whole number is padded to with zeros, as ids often are */
} NumberFormat;

typedef struct {
    GHashTable *parts;   /* from a path in the zip to its XML */
    GHashTable *targets; /* from a relationship's id, or the end of its type, to a path */
    GHashTable *codes;   /* from a number format's id to its code */
    ARRAY_OF(NumberFormat) styles;
    Strings shared, worksheet_ids;
    Workbook *workbook;
    bool counts_from_1904;
    size_t cells, bytes; /* that the worksheets have taken so far */
    /* The cell or shared string that is being read; rows and columns count from 1. */
    size_t row, column, style;
    char type[16];
    Text value;
} Reader;

/* ---- XML. Some writers give every element a namespace's prefix. */

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool is_named(const char *name, const char *wanted) {
    return strcmp(local_name(name), wanted) == 0;
}

/* Whether the element that many levels above the current one has that name. */
static bool is_within(GMarkupParseContext *context, unsigned levels, const char *wanted) {
    const char *name =
        g_slist_nth_data((GSList *)g_markup_parse_context_get_element_stack(context), levels);
    return name && is_named(name, wanted);
}

static const char *attribute(const char **names, const char **values, const char *wanted) {
    for (; *names; names++, values++)
        if (is_named(*names, wanted))
            return *values;
    return "";
}

static bool parse_part(Reader *reader, const char *path, const GMarkupParser *parser,
                       Error *error) {
    const char *xml = path ? g_hash_table_lookup(reader->parts, path) : NULL;
    if (!xml)
        return error_set(error, "it is damaged: a part of it is missing");
    if (text_starts_with(xml, "\ufeff"))
        xml += strlen("\ufeff");
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(parser, G_MARKUP_TREAT_CDATA_AS_TEXT, reader, NULL);
    if (g_markup_parse_context_parse(context, xml, -1, &cause) &&
        g_markup_parse_context_end_parse(context, &cause))
        return true;
    if (cause->domain == G_MARKUP_ERROR)
        return error_set(error, "it is damaged: %s is not sound XML", path);
    return error_set(error, "%s", cause->message);
}

/* ---- The workbook, its relationships and its styles. */

static void take_relationship(Reader *reader, const char **names, const char **values) {
    const char *target = attribute(names, values, "Target");
    Path path = path_normalise(path_join(*target == '/' ? "" : "/xl", target).text);
    g_hash_table_insert(reader->targets, alloc_string(attribute(names, values, "Id")),
                        alloc_string(path.text + 1));
    g_hash_table_insert(reader->targets,
                        alloc_format("/%s", path_name(attribute(names, values, "Type"))),
                        alloc_string(path.text + 1));
}

/* The built-in formats have no code in the file. Those from 27 to 58 are East Asian. */
static const char *built_in_code(long id) {
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47))
        return "h:mm";
    if (id == 22)
        return "d/m/y h:mm";
    bool is_date = (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    return is_date ? "d/m/y" : "";
}

static NumberFormat format_of(const Reader *reader, const char *id) {
    static GRegex *literals;
    if (!literals)
        literals = g_regex_new("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].|General", G_REGEX_CASELESS, 0, NULL);
    const char *code = g_hash_table_lookup(reader->codes, id);
    if (!code)
        code = built_in_code(strtol(id, NULL, 10));
    g_autofree char *bare = g_regex_replace_literal(literals, code, -1, 0, "", 0, NULL);
    if (!bare)
        return (NumberFormat){0};
    size_t zeros = strspn(bare, "0");
    return (NumberFormat){.has_date = strpbrk(bare, "dDyY") != NULL,
                          .has_clock = strpbrk(bare, "hHsS") != NULL,
                          .digits = bare[zeros] == '\0' && zeros < 20 ? (int)zeros : 0};
}

static void start_setting(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error) {
    (void)error;
    Reader *reader = data;
    if (is_named(element, "Relationship")) {
        take_relationship(reader, names, values);
    } else if (is_named(element, "workbookPr") && is_within(context, 1, "workbook")) {
        const char *flag = attribute(names, values, "date1904");
        reader->counts_from_1904 = strcmp(flag, "1") == 0 || strcmp(flag, "true") == 0;
    } else if (is_named(element, "sheet") &&
               !strcasestr(attribute(names, values, "state"), "hidden")) {
        STRINGS_ADD(&reader->workbook->names, attribute(names, values, "name"));
        STRINGS_ADD(&reader->worksheet_ids, attribute(names, values, "id"));
    } else if (is_named(element, "numFmt") && is_within(context, 1, "numFmts")) {
        g_hash_table_insert(reader->codes, alloc_string(attribute(names, values, "numFmtId")),
                            alloc_string(attribute(names, values, "formatCode")));
    } else if (is_named(element, "xf") && is_within(context, 1, "cellXfs")) {
        ARRAY_PUSH(reader->styles, format_of(reader, attribute(names, values, "numFmtId")));
    }
}

/* ---- Cells. */

static char *number_text(const Reader *reader, const char *stored) {
    NumberFormat format = {0};
    if (reader->style < reader->styles.count)
        format = reader->styles.items[reader->style];
    double number = g_ascii_strtod(stored, NULL);
    if ((format.has_date || format.has_clock) && number >= 0 && number < SHEET_LAST_DAY) {
        bool is_from_1904 = reader->counts_from_1904 && number >= 1;
        return sheet_date_text(number + (is_from_1904 ? DAYS_BEFORE_1904 : 0), format.has_clock);
    }
    /* A spreadsheet keeps only 15 digits. A longer id is written with E+, so that it is refused. */
    if (number == floor(number) && fabs(number) < 1e15)
        return alloc_format("%0*.0f", format.digits, number);
    return alloc_format("%.15G", number);
}

static gboolean unescape(const GMatchInfo *match, GString *result, void *unused) {
    (void)unused;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    gunichar character = (gunichar)strtoul(digits, NULL, 16);
    if (character != 0 && character != '\r' && g_unichar_validate(character))
        g_string_append_unichar(result, character);
    return false;
}

/* What XML cannot hold is written as _x000D_. */
static char *take_string(Reader *reader) {
    static GRegex *escapes;
    if (!escapes)
        escapes = g_regex_new("_x([0-9A-Fa-f]{4})_", 0, 0, NULL);
    g_autofree char *stored = g_utf8_make_valid(text_string(&reader->value), -1);
    text_free(&reader->value);
    if (!strstr(stored, "_x"))
        return g_steal_pointer(&stored);
    return alloc_required(g_regex_replace_eval(escapes, stored, -1, 0, 0, unescape, NULL, NULL));
}

static char *take_value(Reader *reader) {
    g_autofree char *stored = take_string(reader);
    if (*stored && strcmp(reader->type, "s") == 0) {
        size_t index = strtoul(stored, NULL, 10);
        return alloc_string(index < reader->shared.count ? reader->shared.items[index] : "");
    }
    if (*stored && strcmp(reader->type, "b") == 0)
        return alloc_string(*stored == '1' ? "TRUE" : "FALSE");
    if (*stored && (!*reader->type || strcmp(reader->type, "n") == 0))
        return number_text(reader, stored);
    return g_steal_pointer(&stored);
}

static void finish_cell(Reader *reader, GError **error) {
    g_autofree char *value = take_value(reader);
    if (!*value || reader->row == 0)
        return;
    Sheet *sheet = &ARRAY_LAST(reader->workbook->sheets);
    size_t height = sheet->rows.count;
    size_t width = reader->row <= height ? sheet->rows.items[reader->row - 1].count : 0;
    reader->cells += MAX_OF(reader->row, height) - height + MAX_OF(reader->column, width) - width;
    reader->bytes += strlen(value);
    if (reader->cells > MOST_CELLS || reader->bytes > SHEET_MAX_BYTES) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM,
                    "it has more than %d cells or %d MiB of text", MOST_CELLS,
                    SHEET_MAX_BYTES >> 20);
        return;
    }
    while (sheet->rows.count < reader->row)
        ARRAY_PUSH(sheet->rows, (Strings){0});
    sheet_set(sheet, reader->row - 1, reader->column - 1, value);
}

/* A row or a cell with no address follows the one before it. */
static void start_cell(GMarkupParseContext *context, const char *element, const char **names,
                       const char **values, void *data, GError **error) {
    (void)context, (void)error;
    Reader *reader = data;
    const char *address = attribute(names, values, "r");
    if (is_named(element, "row")) {
        reader->row = *address ? (uint32_t)strtoul(address, NULL, 10) : reader->row + 1;
        reader->column = 0;
    } else if (is_named(element, "c")) {
        size_t column = 0;
        for (size_t i = 0; i < 3 && g_ascii_isupper(address[i]); i++)
            column = column * 26 + (size_t)(address[i] - 'A' + 1);
        reader->column = column > 0 ? column : reader->column + 1;
        reader->style = strtoul(attribute(names, values, "s"), NULL, 10);
        SET_FIELD(reader->type, "%s", attribute(names, values, "t"));
    }
}

static void end_cell(GMarkupParseContext *context, const char *element, void *data,
                     GError **error) {
    (void)context;
    Reader *reader = data;
    if (is_named(element, "si"))
        strings_take(&reader->shared, take_string(reader));
    else if (is_named(element, "c") && reader->workbook->sheets.count > 0 && reader->column > 0)
        finish_cell(reader, error);
}

/* A string may come in several runs. An rPh is its pronunciation. */
static void take_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                      GError **error) {
    (void)error;
    if (is_within(context, 0, "v") || (is_within(context, 0, "t") && !is_within(context, 1, "rPh")))
        text_append(&((Reader *)data)->value, text, length);
}

/* ---- The whole file. */

static bool unpack(Reader *reader, const Text *saved, Error *error) {
    Unpacker unpacker;
    size_t room = (size_t)MOST_XML_MIB << 20;
    bool fits = true, is_sound = true;
    unpacker_open_bytes(&unpacker, saved, "workbook.zip");
    while (fits && is_sound && unpacker_next(&unpacker)) {
        if (!string_has_any_suffix(unpacker.name, (const char *[]){".xml", ".rels", NULL}))
            continue;
        Text xml = {0};
        fits = unpacker.size <= room;
        is_sound = !fits || unpacker_read(&unpacker, room, &xml);
        fits = fits && xml.length <= room;
        room -= MIN_OF(xml.length, room);
        g_hash_table_insert(reader->parts, alloc_string(unpacker.name), text_take(&xml));
    }
    Error cause = {"a part of it cannot be unpacked"};
    if (!unpacker_close(&unpacker, &cause) || !is_sound)
        return error_set(error, "it is damaged: %s", cause.message);
    if (!fits)
        return error_set(error, "it unpacks to more than %d MiB", MOST_XML_MIB);
    return g_hash_table_contains(reader->parts, "xl/workbook.xml") ||
           error_set(error, "it is a zip file, but no .xlsx workbook; save it as .xlsx or CSV");
}

static bool read_parts(Reader *reader, Error *error) {
    static const GMarkupParser settings = {start_setting};
    static const GMarkupParser cells = {start_cell, end_cell, take_text};
    if (!parse_part(reader, "xl/workbook.xml", &settings, error) ||
        !parse_part(reader, "xl/_rels/workbook.xml.rels", &settings, error))
        return false;
    g_autofree char *styles = g_strdup(g_hash_table_lookup(reader->targets, "/styles"));
    if (styles && !parse_part(reader, styles, &settings, error))
        return false;
    const char *strings = g_hash_table_lookup(reader->targets, "/sharedStrings");
    if (strings && !parse_part(reader, strings, &cells, error))
        return false;
    for (size_t i = 0; i < reader->worksheet_ids.count; i++) {
        const char *path = g_hash_table_lookup(reader->targets, reader->worksheet_ids.items[i]);
        ARRAY_PUSH(reader->workbook->sheets, (Sheet){.separator = ','});
        reader->row = 0;
        text_free(&reader->value);
        if (!parse_part(reader, path, &cells, error))
            return false;
        g_hash_table_remove(reader->parts, path);
    }
    return true;
}

bool workbook_read(Workbook *workbook, const Text *saved, Error *error) {
    *workbook = (Workbook){0};
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
    g_autoptr(GHashTable) targets = g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
    g_autoptr(GHashTable) codes = g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
    Reader reader = {parts, targets, codes, .workbook = workbook};
    bool ok = unpack(&reader, saved, error) && read_parts(&reader, error);
    free(reader.styles.items);
    strings_free(&reader.shared);
    strings_free(&reader.worksheet_ids);
    text_free(&reader.value);
    return ok;
}

void workbook_free(Workbook *workbook) {
    for (size_t i = 0; i < workbook->sheets.count; i++)
        sheet_free(&workbook->sheets.items[i]);
    free(workbook->sheets.items);
    strings_free(&workbook->names);
}
