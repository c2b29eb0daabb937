/* Moodle (mod/assign/gradingtable.php) writes these columns, of which those in brackets depend on
 * the site and the assignment:
 *
 *   identifier, [name, e-mail address, other fields], status, [dates], [group], [marker],
 *   grade, maximum, [workflow], can be changed, [submitted], [typed text], graded, [feedback] */
#include "intake/worksheet.h"

#include <glib.h>
#include <string.h>

enum {
    FEWEST_COLUMNS = 6
};

/* The length of "Participant " in "Participant 12"; 0 for any other kind of cell. */
static size_t word_before_number(const char *cell) {
    size_t length = strcspn(cell, "0123456789");
    return length >= 3 && string_is_number(cell + length) ? length : 0;
}

typedef struct {
    const Sheet *sheet;
    ARRAY_OF(size_t) rows; /* those of participants */
} Body;

/* The rows whose first cell is like "Participant 12". There are none unless nearly all rows are. */
static Body body_of(const Sheet *sheet, size_t header) {
    Body body = {sheet};
    const char *model = NULL;
    size_t others = 0;
    for (size_t row = header + 1; row < sheet->rows.count; row++) {
        const char *cell = sheet_cell(sheet, row, 0);
        if (!model && *cell)
            model = cell;
        size_t length = word_before_number(cell);
        if (model && length > 0 && length == word_before_number(model) &&
            strncmp(cell, model, length) == 0)
            ARRAY_PUSH(body.rows, row);
        else
            others += *cell != '\0';
    }
    if (others > body.rows.count / 8 + 1)
        body.rows.count = 0;
    return body;
}

static bool all_are(const Body *body, size_t column, bool (*test)(const char *cell)) {
    for (size_t i = 0; i < body->rows.count; i++)
        if (!test(sheet_cell(body->sheet, body->rows.items[i], column)))
            return false;
    return true;
}

static bool is_grade(const char *cell) {
    double ignored;
    return !*cell || sheet_number(cell, &ignored);
}

static bool is_words(const char *cell) {
    return !is_grade(cell);
}

/* In any language, a time has a year and minutes. */
static bool is_time_or_dash(const char *cell) {
    static GRegex *time;
    if (!time)
        time = g_regex_new("^-$|[0-9]{4}.*[0-9]\\D+[0-9]{2}", G_REGEX_RAW, 0, NULL);
    return g_regex_match(time, cell, 0, NULL);
}

/* The first after `start`; SIZE_MAX if there is none. */
static size_t next_time_column(const Body *body, size_t start, size_t width) {
    for (size_t column = start + 1; column < width; column++)
        if (all_are(body, column, is_time_or_dash))
            return column;
    return SIZE_MAX;
}

static bool holds_maximum(const Body *body, size_t header, size_t column) {
    const Sheet *sheet = body->sheet;
    const char *maximum = sheet_cell(sheet, body->rows.items[0], column);
    double value;
    if (!sheet_number(maximum, &value) || value <= 0)
        return false;
    for (size_t i = 1; i < body->rows.count; i++)
        if (strcmp(sheet_cell(sheet, body->rows.items[i], column), maximum) != 0)
            return false;
    if (strpbrk(maximum, ".,") || strcasestr(sheet_cell(sheet, header, column), "max"))
        return true;
    /* Any list may have a year or a room in every row, so a whole number needs its neighbours. */
    return all_are(body, column - 1, is_grade) && all_are(body, column + 1, is_words) &&
           next_time_column(body, column + 1, sheet->rows.items[header].count) != SIZE_MAX;
}

size_t worksheet_maximum(const Sheet *sheet, size_t header) {
    size_t width = sheet->rows.items[header].count, found = 0;
    if (width < FEWEST_COLUMNS || !*sheet_cell(sheet, header, 1) ||
        word_before_number(sheet_cell(sheet, header, 0)))
        return 0;
    Body body = body_of(sheet, header);
    for (size_t column = width - 2; body.rows.count > 0 && !found && column >= 2; column--)
        if (holds_maximum(&body, header, column))
            found = column;
    g_free(body.rows.items);
    return found;
}

static bool is_address(const char *cell) {
    return !*cell || (strchr(cell, '@') && !strchr(cell, ' '));
}

static bool is_empty(const char *cell) {
    return !*cell;
}

/* With blind marking the status comes second, and names differ where statuses repeat. */
static bool has_names(const Body *body, const Columns *columns) {
    if (columns->moodle_maximum <= 3 ||
        strncasecmp(sheet_cell(body->sheet, columns->header, 1), "stat", strlen("stat")) == 0)
        return false;
    if (columns_have(columns, COLUMN_EMAIL))
        return true;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < body->rows.count; i++)
        g_hash_table_add(seen, (void *)sheet_cell(body->sheet, body->rows.items[i], 1));
    return (size_t)g_hash_table_size(seen) * 2 >= body->rows.count;
}

void worksheet_assign_roles(Columns *columns, const Sheet *sheet) {
    Body body = body_of(sheet, columns->header);
    ColumnRole *roles = columns->roles.items;
    size_t grade = columns->moodle_maximum - 1, width = columns->roles.count;
    roles[0] = COLUMN_PARTICIPANT;
    for (size_t i = 2; i < grade; i++)
        if (all_are(&body, i, is_address) && !all_are(&body, i, is_empty))
            roles[i] = COLUMN_EMAIL;
    if (!columns_have(columns, COLUMN_NAME) && has_names(&body, columns))
        roles[1] = COLUMN_NAME;
    /* Nothing in a cell tells a group from a status or a marker, but the download names groups. */
    for (size_t i = 2; i < grade && !columns_have(columns, COLUMN_GROUP); i++)
        if (roles[i] == COLUMN_OTHER)
            roles[i] = COLUMN_MAYBE_GROUP;
    size_t submitted = next_time_column(&body, columns->moodle_maximum, width);
    if (!columns_have(columns, COLUMN_TIME) && submitted != SIZE_MAX &&
        next_time_column(&body, submitted, width) != SIZE_MAX)
        roles[submitted] = COLUMN_TIME;
    g_free(body.rows.items);
}
