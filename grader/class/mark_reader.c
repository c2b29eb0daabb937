/* Sheets come back through spreadsheets and people, which rename and reorder columns, drop
 * leading zeros, add sums and repeat headers. Each row is therefore read in three steps: is it a
 * mark at all, what is the mark, and whose is it?
 *
 * A row that cannot be placed for certain is a fault, with its file and row number. A mark is
 * never given to the likeliest student. */
#include "class/mark_reader.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "intake/sheet_file.h"
#include "system/fields.h"
#include "system/utf8.h"

typedef enum {
    CELL_KEY,
    CELL_STUDENT,
    CELL_LAB,
    CELL_QUESTION,
    CELL_PART,
    CELL_POINTS,
    CELL_COMMENT,
    CELL_REASON,
    CELL_MARKER,
    CELL_COUNT
} Cell;

/* The titles that each column may have, as utf8_squash gives them. If a sheet has two of them, the
 * one that is listed first is used. */
static const char *const titles[CELL_COUNT][8] = {
    [CELL_KEY] = {"key"},
    [CELL_STUDENT] = {"student", "studentid", "id", "person", "login", "email", "name"},
    [CELL_LAB] = {"lab"},
    [CELL_QUESTION] = {"question"},
    [CELL_PART] = {"part"},
    [CELL_POINTS] = {"points", "mark", "marks", "score"},
    [CELL_COMMENT] = {"comment", "comments", "feedback"},
    [CELL_REASON] = {"reason"},
    [CELL_MARKER] = {"marker", "author"},
};

typedef struct {
    size_t of[CELL_COUNT]; /* SIZE_MAX if there is none */
    const char *repeated;  /* a title that two columns have; or null */
} Header;

/* The last column with that title; SIZE_MAX if there is none. */
static size_t column_titled(Header *header, const Strings *names, const char *title) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], title) != 0)
            continue;
        if (found != SIZE_MAX)
            header->repeated = title;
        found = i;
    }
    return found;
}

static Header header_in(const Sheet *sheet, size_t row) {
    Header header = {0};
    Strings names = {0};
    for (size_t i = 0; i < sheet->rows.items[row].count; i++)
        strings_take(&names, utf8_squash(sheet_cell(sheet, row, i)));
    for (Cell cell = 0; cell < CELL_COUNT; cell++) {
        size_t column = SIZE_MAX;
        for (size_t i = 0; titles[cell][i] && column == SIZE_MAX; i++)
            column = column_titled(&header, &names, titles[cell][i]);
        header.of[cell] = column;
    }
    strings_free(&names);
    return header;
}

static bool has(const Header *header, Cell cell) {
    return header->of[cell] != SIZE_MAX;
}

static size_t header_score(const Sheet *sheet, size_t row) {
    Header header = header_in(sheet, row);
    size_t known = 0;
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        known += has(&header, cell);
    return has(&header, CELL_KEY) || has(&header, CELL_STUDENT) ? known : 0;
}

/* ---- Finding rows. */

/* The ways to name a student, from the most certain down. One that is not exact ignores case,
 * punctuation, and the leading zeros that a spreadsheet drops. */
static const struct {
    const char *field;
    bool is_exact;
} namings[] = {{"student", true}, {"alias", true}, {"person", true}, {"student"},
               {"person"},        {"email"},       {"name"}};

static Path name_key(size_t naming, const char *lab, const char *name) {
    char *plain = namings[naming].is_exact ? alloc_string(name) : utf8_squash(name);
    const char *loose = plain;
    if (!namings[naming].is_exact && string_is_number(name))
        loose += strspn(plain, "0");
    else if (!*plain || string_is_number(plain))
        loose = name; /* 100.2 is not 1002 */
    Path key = path_format("%zu %s %s", naming, lab, loose);
    free(plain);
    return key;
}

/* The key in `by_place` of one student's question or part. "Q2", "Question 2" and "2" are the
 * same. */
static Path place_key(json_int_t place, MarkKind kind, const char *item) {
    char *plain = utf8_squash(item);
    const char *name =
        string_is_number(plain) && strpbrk(item, ".,") ? item : plain; /* 1.2 is not 12 */
    if (kind == MARK_QUESTION && text_starts_with(name, "question"))
        name += strlen("question");
    else if (kind == MARK_QUESTION && *name == 'q')
        name++;
    Path key = path_format("%lld %d %s", (long long)place, kind, name);
    free(plain);
    return key;
}

static void index_names(MarkReader *reader) {
    EACH_JSON(entry, reader->rows->entries) {
        Tag alias = mark_alias(reader->rows, entry);
        for (size_t i = 0; i < COUNT_OF(namings); i++) {
            const char *field = namings[i].field;
            const char *name = strcmp(field, "alias") == 0 ? alias.text : field_text(entry, field);
            if (*name)
                json_array_append_new(
                    field_array(reader->by_name, name_key(i, field_text(entry, "lab"), name).text),
                    json_integer((json_int_t)entry_index));
        }
    }
}

static void index_id(MarkReader *reader, size_t number, const char *field, const char *id) {
    const MarkRow *row = &reader->rows->list.items[number];
    if (!id || !*id)
        return;
    Tag alias = mark_alias_as(reader->rows, field_text(row->entry, "lab"), field, id);
    json_object_set_new(reader->by_id, mark_row_id(row, &alias).text,
                        json_integer((json_int_t)number));
}

/* A key is found by any of a student's ids, since a roster may have come since it was written. */
static void index_row(MarkReader *reader, size_t number) {
    const MarkRow *row = &reader->rows->list.items[number];
    EACH_JSON(member, row->members) {
        json_int_t place = json_integer_value(member);
        const json_t *entry = json_array_get(reader->rows->entries, (size_t)place);
        json_object_set_new(reader->by_place, place_key(place, row->kind, row->item).text,
                            json_integer((json_int_t)number));
        index_id(reader, number, "person", field_text(entry, "person"));
        /* An absent person's id in the roster can be another's in a download. */
        if (json_object_get(entry, "hand_in") || !*field_text(entry, "person"))
            index_id(reader, number, "student", field_text(entry, "student"));
        EACH_JSON(id, json_object_get(entry, "other_ids"))
            index_id(reader, number, "student", json_string_value(id));
    }
}

void mark_reader_open(MarkReader *reader, const MarkRows *rows) {
    *reader = (MarkReader){rows, json_object(), json_object(), json_object()};
    index_names(reader);
    for (size_t i = 0; i < rows->list.count; i++)
        index_row(reader, i);
}

static const MarkRow *row_at(const MarkReader *reader, const json_t *index, const char *key) {
    const json_t *number = json_object_get(index, key);
    return number ? &reader->rows->list.items[json_integer_value(number)] : NULL;
}

/* The places of those whom a name fits, by the surest naming that fits anyone; or null. */
static const json_t *places_of(const MarkReader *reader, const char *lab, const char *name) {
    const json_t *places = NULL;
    for (size_t i = 0; *name && !places && i < COUNT_OF(namings); i++)
        places = json_object_get(reader->by_name, name_key(i, lab, name).text);
    return places;
}

/* ---- One row. */

typedef struct {
    const Header *header;
    char *of[CELL_COUNT];
} Cells;

/* Without the apostrophe that keeps a spreadsheet from running a cell. */
static char *clean_cell(const char *cell) {
    char *trimmed = string_trim(cell, strlen(cell));
    if (*trimmed == '\'' && trimmed[1] && strchr("=+-@", trimmed[1]))
        memmove(trimmed, trimmed + 1, strlen(trimmed));
    return trimmed;
}

/* A spreadsheet may save the id or the question 12 as 12.0. */
static void drop_fraction(char *cell) {
    char *point = cell + strspn(cell, "0123456789");
    if (point > cell && (strcmp(point, ".0") == 0 || strcmp(point, ",0") == 0))
        *point = '\0';
}

static bool read_points(const char *cell, double *points) {
    if (sheet_number(cell, points))
        return true;
    char *end; /* of a column in scientific format */
    *points = strtod(cell, &end);
    return isdigit((unsigned char)*cell) && strpbrk(cell, "Ee") && !strpbrk(cell, "Xx") && !*end &&
           isfinite(*points);
}

static const char *item_in(const Cells *cells, MarkKind *kind) {
    bool could_be_part = has(cells->header, CELL_PART) || !has(cells->header, CELL_QUESTION);
    *kind = *cells->of[CELL_QUESTION] || !could_be_part ? MARK_QUESTION : MARK_PART;
    if (*kind == MARK_QUESTION)
        return cells->of[CELL_QUESTION];
    /* As with `override`, no part means the final score. */
    if (!*cells->of[CELL_PART] && !has(cells->header, CELL_QUESTION))
        return MARK_TOTAL;
    return cells->of[CELL_PART];
}

/* Whether the row's student and question are those of its key. They differ if a marker sorted
 * only some columns or copied a row, and the points would then go to the wrong student. */
static bool agrees_with_key(const MarkReader *reader, const Cells *cells, const MarkRow *row) {
    const json_t *places =
        places_of(reader, field_text(row->entry, "lab"), cells->of[CELL_STUDENT]);
    bool agrees = !places;
    EACH_JSON(place, places)
        agrees |= row == row_at(reader, reader->by_place,
                                place_key(json_integer_value(place), row->kind, row->item).text);
    const char *item = cells->of[row->kind == MARK_QUESTION ? CELL_QUESTION : CELL_PART];
    json_int_t own = json_integer_value(json_array_get(row->members, 0));
    const MarkRow *named = row_at(reader, reader->by_place, place_key(own, row->kind, item).text);
    return agrees && (!named || named == row);
}

static bool find_by_key(const MarkReader *reader, const Cells *cells, Filled *filled,
                        Error *error) {
    const char *key = cells->of[CELL_KEY];
    int end = 0;
    filled->has_key = true;
    if (sscanf(key, "%13[k0-9a-f]-%9[v0-9a-f]-%9[m0-9a-f]%n", filled->id.text, filled->version.text,
               filled->base.text, &end) != 3 ||
        key[end] || strlen(filled->base.text) != 9)
        return error_set(error, "its key `%s` has been changed; leave that column as it is", key);
    filled->row = row_at(reader, reader->by_id, filled->id.text);
    return !filled->row || agrees_with_key(reader, cells, filled->row) ||
           error_set(error, "its key is another row's; sort or copy whole rows, or empty the key");
}

static const Lab *lab_in(const MarkReader *reader, const Cells *cells, Error *error) {
    const MarkRows *rows = reader->rows;
    if (*cells->of[CELL_LAB])
        return course_find(rows->class->course, cells->of[CELL_LAB], error);
    if (rows->list.count > 0 && rows->list.items[0].form == ARRAY_LAST(rows->list).form)
        return rows->list.items[0].form->policy->lab;
    SET_FIELD(error->message, "it names no lab; add a column `lab`, or give --lab");
    return NULL;
}

static bool find_by_name(const MarkReader *reader, const Cells *cells, Filled *filled,
                         Error *error) {
    const char *who = cells->of[CELL_STUDENT];
    if (!*who)
        return error_set(error, "it has neither a key nor a student");
    const Lab *lab = lab_in(reader, cells, error);
    if (!lab)
        return false;
    const json_t *places = places_of(reader, lab->id, who);
    if (json_array_size(places) != 1)
        return error_set(error, "`%s` fits %s in %s; use a `student` or `person` from grades.csv",
                         who, places ? "several students" : "nobody", lab->id);
    MarkKind kind;
    const char *item = item_in(cells, &kind);
    json_int_t place = json_integer_value(json_array_get(places, 0));
    filled->row = row_at(reader, reader->by_place, place_key(place, kind, item).text);
    if (!*item)
        return error_set(error, "it names no question or part");
    if (!filled->row)
        return error_set(error, "`%s` has no %s `%s` to mark in %s", who,
                         kind == MARK_QUESTION ? "question" : "part", item, lab->id);
    Tag alias = mark_alias(reader->rows, filled->row->entry);
    filled->id = mark_row_id(filled->row, &alias);
    filled->base = mark_value(false, 0, "");
    return true;
}

static bool read_mark(const Cells *cells, Filled *filled, Error *error) {
    const char *points = cells->of[CELL_POINTS];
    filled->removes = strcasecmp(points, "remove") == 0;
    filled->has_points = *points && !filled->removes;
    if (filled->has_points && !read_points(points, &filled->points))
        return error_set(error, "its points are `%s`; write a number from 0 up, such as 3 or 2.5",
                         points);
    static const char *const failures[] = {"#NAME?", "#VALUE!", "#ERROR!", "#REF!", "Err:5", NULL};
    for (const char *const *failure = failures; *failure; failure++)
        if (text_starts_with(filled->comment, *failure))
            return error_set(
                error,
                "the spreadsheet took its comment for a formula, and saved %s; type it "
                "again after an apostrophe",
                filled->comment);
    return true;
}

static void filled_free(Filled *filled) {
    free(filled->who);
    free(filled->comment);
    free(filled->marker);
}

static bool is_summary(const char *cell) {
    static const char *const words[] = {"total", "totals", "sum", "average", "mean", NULL};
    g_autofree char *word = utf8_squash(cell);
    return g_strv_contains(words, word);
}

/* A row that is not filled in yet, a repeated header, or a sum under the last row. */
static bool is_no_mark(const Sheet *sheet, size_t row, const Cells *cells) {
    if (!*cells->of[CELL_POINTS] && !*cells->of[CELL_COMMENT] && !*cells->of[CELL_REASON])
        return true;
    if (*cells->of[CELL_KEY] && strcasecmp(cells->of[CELL_KEY], "key") != 0)
        return false;
    double number;
    if (!sheet_number(cells->of[CELL_POINTS], &number) && header_score(sheet, row) > 1)
        return true;
    if (*cells->of[CELL_COMMENT] || *cells->of[CELL_REASON])
        return false;
    if (is_summary(cells->of[CELL_LAB]))
        return true;
    if (*cells->of[CELL_STUDENT])
        return is_summary(cells->of[CELL_STUDENT]) && !*cells->of[CELL_LAB] &&
               !*cells->of[CELL_PART];
    return is_summary(sheet_cell(sheet, row, 0)) ||
           (!*cells->of[CELL_QUESTION] && !*cells->of[CELL_PART]);
}

static bool fits_header(const Sheet *sheet, size_t row, size_t header, Error *error) {
    for (size_t i = sheet->rows.items[header].count; i < sheet->rows.items[row].count; i++)
        if (*sheet_cell(sheet, row, i))
            return error_set(error, "it has more cells than the header; put quotes round a comment "
                                    "or a number that has a comma");
    return true;
}

static bool find_row(const MarkReader *reader, const Cells *cells, Filled *filled, Error *error) {
    if (*cells->of[CELL_KEY])
        return find_by_key(reader, cells, filled, error);
    return find_by_name(reader, cells, filled, error);
}

static void add_row(MarkReader *reader, const char *path, const Sheet *sheet, size_t row,
                    size_t header_row, const Header *header) {
    Cells cells = {header};
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        cells.of[cell] = clean_cell(sheet_cell(sheet, row, header->of[cell]));
    drop_fraction(cells.of[CELL_STUDENT]);
    drop_fraction(cells.of[CELL_QUESTION]);
    Cell comment = *cells.of[CELL_REASON] ? CELL_REASON : CELL_COMMENT;
    Filled filled = {.sheet = path,
                     .line = row + 1,
                     .who = alloc_string(cells.of[CELL_STUDENT]),
                     .comment = alloc_string(cells.of[comment]),
                     .marker = alloc_string(cells.of[CELL_MARKER])};
    Error error;
    if (is_no_mark(sheet, row, &cells)) {
        filled_free(&filled);
    } else if (fits_header(sheet, row, header_row, &error) && read_mark(&cells, &filled, &error) &&
               find_row(reader, &cells, &filled, &error)) {
        ARRAY_PUSH(reader->filled, filled);
    } else {
        strings_take(&reader->faults,
                     alloc_format("%s: row %zu: %s", path, row + 1, error.message));
        filled_free(&filled);
    }
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        free(cells.of[cell]);
}

/* ---- One sheet. */

static bool check_header(const Header *header, Error *error) {
    if (header->repeated)
        return error_set(error, "it has two columns `%s`; rename the one that does not count",
                         header->repeated);
    if (!has(header, CELL_POINTS))
        return error_set(error, "it has no column `points`");
    return has(header, CELL_KEY) || has(header, CELL_QUESTION) || has(header, CELL_PART) ||
           has(header, CELL_REASON) ||
           error_set(error, "it does not say what the points are for; add a column `question` or "
                            "`part`, or a column `reason` if they are final scores");
}

void mark_reader_add(MarkReader *reader, const char *path) {
    Text saved = {0};
    Error error;
    if (!file_read(path, SHEET_MAX_BYTES, &saved, &error)) {
        STRINGS_ADD(&reader->faults, error.message);
        return;
    }
    Sheet sheet;
    size_t header_row = 0;
    Header header;
    bool ok = sheet_load(&sheet, &saved, header_score, &header_row, &error);
    if (ok) {
        header = header_in(&sheet, header_row);
        ok = check_header(&header, &error);
    }
    if (!ok)
        strings_take(&reader->faults,
                     alloc_format("%s: %s%s", path, error.message,
                                  text_starts_with(error.message, SHEET_NO_HEADER)
                                      ? "; it needs `points`, and `key` or `student`"
                                      : ""));
    for (size_t row = header_row + 1; ok && row < sheet.rows.count; row++)
        add_row(reader, path, &sheet, row, header_row, &header);
    sheet_free(&sheet);
    text_free(&saved);
}

void mark_reader_close(MarkReader *reader) {
    for (size_t i = 0; i < reader->filled.count; i++)
        filled_free(&reader->filled.items[i]);
    free(reader->filled.items);
    strings_free(&reader->faults);
    json_decref(reader->by_id);
    json_decref(reader->by_name);
    json_decref(reader->by_place);
}
