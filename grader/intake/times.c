/* A time may be in one column or in two, as a date and a time of day, and a sheet may have
 * several columns of times. A sample of each column's cells shows what it holds. The cells are
 * then joined into one text for each row.
 *
 * A date such as 01/02/2026 can be read in two ways. All rows are taken to be written alike, so
 * one row with 13/02/2026 settles the order for the whole column. */
#include "intake/times.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "system/moment.h"

enum {
    SAMPLED_CELLS = 40
};

/* The cell as text that moment_parse can read. With `reads_numbers`, a number is taken for a
 * time too: a spreadsheet's fraction of a day, its count of days since 1900, or the seconds
 * since 1970 that git can give. */
static char *time_in(const Sheet *sheet, size_t row, size_t column, bool reads_numbers) {
    g_autofree char *cell = sheet_plain_cell(sheet, row, column);
    double number;
    if (g_strv_contains((const char *[]){"-", "--", "–", "—", "N/A", "n/a", "NA", NULL}, cell))
        return alloc_string("");
    if (!reads_numbers || !sheet_number(cell, &number))
        return g_steal_pointer(&cell);
    /* A short fraction is more likely a clock's time, with a point for its colon. */
    bool is_part_of_day = number > 0 && number < 1 && strlen(cell) > strlen("0.30");
    bool is_days = number > 4e4 && number < 8e4;    /* the years 2009 to 2119 */
    bool is_seconds = number > 1e9 && number < 4e9; /* the years 2001 to 2096 */
    if (is_part_of_day || is_days)
        return sheet_date_text(number, false);
    if (is_seconds)
        return alloc_string(moment_format((time_t)number, NULL).text);
    return g_steal_pointer(&cell);
}

typedef struct {
    size_t filled, clocks, dates, dates_with_clocks;
} Sample;

static Sample sample_of(const Sheet *sheet, const Columns *columns, size_t column) {
    Sample sample = {0};
    bool is_titled = columns->roles.items[column] == COLUMN_TIME;
    for (size_t row = columns->header + 1; row < sheet->rows.count; row++) {
        g_autofree char *text = time_in(sheet, row, column, is_titled);
        if (!strpbrk(text, "0123456789"))
            continue;
        g_autofree char *settled = moment_settle(text, ORDER_DAY_FIRST);
        Moment moment;
        Error ignored;
        if (moment_is_clock(text)) {
            sample.clocks++;
        } else if (is_titled && moment_parse_in(settled, MOMENT_ANY_ZONE, &moment, &ignored)) {
            sample.dates++;
            sample.dates_with_clocks += moment.start.tm_hour > 0 || moment.start.tm_min > 0;
        }
        if (++sample.filled == SAMPLED_CELLS)
            break;
    }
    return sample;
}

typedef struct {
    size_t date, clock; /* SIZE_MAX if there is none */
} TimeColumns;

static const char *title_of(const Sheet *sheet, const Columns *columns, size_t column) {
    return sheet_cell(sheet, columns->header, column);
}

/* The best of the columns whose title suggests a time: first one that has dates, then one with
 * times of day as well, then one that is titled "submitted". Sets whether it has times of day. */
static size_t date_column(const Sheet *sheet, const Columns *columns, bool *has_clocks) {
    size_t best = SIZE_MAX;
    int highest = -1;
    for (size_t i = 0; i < columns->roles.count; i++) {
        if (columns->roles.items[i] != COLUMN_TIME)
            continue;
        Sample sample = sample_of(sheet, columns, i);
        int rank = 4 * (sample.dates > 0) + 2 * (sample.dates_with_clocks > 0) +
                   (strcasestr(title_of(sheet, columns, i), "submi") != NULL);
        if (rank > highest) {
            highest = rank;
            best = i;
            *has_clocks = sample.dates_with_clocks > 0;
        }
    }
    return best;
}

static TimeColumns find_time_columns(const Sheet *sheet, const Columns *columns, Error *doubt) {
    bool has_clocks = false;
    TimeColumns found = {date_column(sheet, columns, &has_clocks), SIZE_MAX};
    if (found.date == SIZE_MAX || has_clocks)
        return found;
    size_t stray = SIZE_MAX;
    for (size_t i = 0; i < columns->roles.count; i++) {
        ColumnRole role = columns->roles.items[i];
        if (i == found.date || (role != COLUMN_TIME && role != COLUMN_OTHER))
            continue;
        Sample sample = sample_of(sheet, columns, i);
        /* One title may stand over both columns. */
        bool is_under_date = i == found.date + 1 && !*title_of(sheet, columns, i);
        bool is_meant = (role == COLUMN_TIME && sample.filled > sample.dates) ||
                        (is_under_date && sample.clocks > 0);
        if (is_meant && found.clock == SIZE_MAX)
            found.clock = i;
        else if (sample.clocks > 0)
            stray = i;
    }
    if (stray != SIZE_MAX && found.clock == SIZE_MAX)
        SET_FIELD(doubt->message,
                  "the dates have no time of day, and the column `%s` may hold it; title that "
                  "column `time`, or remove it",
                  title_of(sheet, columns, stray));
    return found;
}

static char *joined_time(const Sheet *sheet, const Columns *columns, TimeColumns found,
                         size_t row) {
    g_autofree char *date = time_in(sheet, row, found.date, true);
    g_autofree char *clock = time_in(sheet, row, found.clock, true);
    g_autofree char *zone = sheet_plain_cell(sheet, row, columns_index(columns, COLUMN_ZONE));
    Text text = {0};
    text_format(&text, "%s", date);
    if (*clock) {
        /* A spreadsheet may show a bare date with midnight, which the other column replaces. */
        g_auto(GStrv) day = g_regex_split_simple("[ T](?:00?:00(?::00)?|12:00(?::00)? ?AM)$", date,
                                                 G_REGEX_CASELESS, 0);
        text.length = day[0] ? strlen(day[0]) : 0;
        text_format(&text, "%s%s", *date ? " " : "", clock);
    }
    if (*zone && text.length > 0)
        text_format(&text, " %s", zone);
    return text_take(&text);
}

/* The orders in which every row is a date. Spreadsheets put a short year last, so it is held to
 * come first only if the first number stays the same while the last one changes. */
static unsigned common_orders(const Strings *times) {
    unsigned orders = UINT_MAX;
    DateChoice model = {0};
    bool first_changes = false, last_changes = false;
    for (size_t i = 0; i < times->count; i++) {
        DateChoice choice = moment_choice(times->items[i]);
        if (choice.orders == 0)
            continue;
        if (model.orders == 0)
            model = choice;
        orders &= choice.orders;
        first_changes |= choice.first != model.first;
        last_changes |= choice.last != model.last;
    }
    if (first_changes || !last_changes)
        orders &= ~(unsigned)ORDER_YEAR_FIRST;
    return orders;
}

Strings times_read(const Sheet *sheet, const Columns *columns, Error *doubt) {
    TimeColumns found = find_time_columns(sheet, columns, doubt);
    Strings times = {0};
    for (size_t row = 0; row < sheet->rows.count; row++)
        if (found.date != SIZE_MAX && row > columns->header)
            strings_take(&times, joined_time(sheet, columns, found, row));
        else
            STRINGS_ADD(&times, "");
    if (found.date == SIZE_MAX)
        return times;
    unsigned orders = common_orders(&times);
    for (size_t row = 0; row < times.count; row++) {
        char *settled = moment_settle(times.items[row], orders);
        free(times.items[row]);
        times.items[row] = settled;
    }
    return times;
}
