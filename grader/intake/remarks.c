/* A roster often has rows such as "Total: 25 students" among its people. Taking one for a person
 * adds a student who is missing, but taking a person for one loses their grade, so the test is
 * strict.
 *
 * A row is a remark only if it reads like one and most rows do not: a class whose ids are all
 * like "cs:17" loses nobody. A row that has an ordinary id or an ordinary name is never one. */
#include "intake/remarks.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "system/utf8.h"

/* A cell's shape is the set of these kinds of character that it has. A colon counts as a space. */
enum {
    DIGIT = 1,
    SPACE = 2,
    AT_SIGN = 4,
    SHAPES = 8,
    SHORTEST_SENTENCE = 9, /* in words; a name has fewer */
};

static unsigned shape_of(const char *cell) {
    unsigned shape = 0;
    if (strpbrk(cell, "0123456789"))
        shape |= DIGIT;
    if (strpbrk(cell, " :"))
        shape |= SPACE;
    if (strchr(cell, '@'))
        shape |= AT_SIGN;
    return shape;
}

static bool is_summary_word(const char *word) {
    static const char *const words[] = {
        "total",  "totals",    "totale",  "totaal",    "subtotal", "average",      "median",
        "summe",  "gesamt",    "anzahl",  "moyenne",   "promedio", "students",     "enrolled",
        "report", "enrolment", "printed", "generated", "exported", "confidential", NULL};
    return g_strv_contains(words, word);
}

/* Whether it reads like "Total", "2 students", "Page 1 of 3", "Note: dropped" or a sentence. */
static bool is_worded_as_remark(const char *cell) {
    /* These are names too, so they count only by themselves or with a number. */
    static const char *const labels[] = {"count", "sum", "mean", "page", "n", NULL};
    Strings words = utf8_words(cell);
    size_t numbers = 0;
    bool is_remark = strchr(cell, ':') || words.count >= SHORTEST_SENTENCE ||
                     text_starts_with(cell, "# ") || text_starts_with(cell, "* ") ||
                     strncasecmp(cell, "end of ", strlen("end of ")) == 0;
    for (size_t i = 0; i < words.count; i++) {
        numbers += string_is_number(words.items[i]);
        is_remark |= is_summary_word(words.items[i]) && !strchr(cell, '@');
    }
    if (words.count > 0 && g_strv_contains(labels, words.items[0]))
        is_remark |= words.count == numbers + 1;
    if (strchr(cell, ' ') && numbers < words.count)
        is_remark |= numbers > 1 || string_is_number(words.items[0]);
    strings_free(&words);
    return is_remark;
}

/* What most of a column's filled cells are like. */
typedef struct {
    size_t filled, worded_as_remarks, shapes[SHAPES];
} ColumnProfile;

static ColumnProfile profile_of(const Sheet *sheet, size_t header, size_t column) {
    ColumnProfile profile = {0};
    for (size_t row = header + 1; row < sheet->rows.count; row++) {
        g_autofree char *cell = sheet_plain_cell(sheet, row, column);
        if (!*cell)
            continue;
        profile.filled++;
        profile.worded_as_remarks += is_worded_as_remark(cell);
        profile.shapes[shape_of(cell)]++;
    }
    return profile;
}

static bool is_id(ColumnRole role) {
    return role >= COLUMN_ID && role <= COLUMN_PARTICIPANT;
}

static bool is_name(ColumnRole role) {
    return role >= COLUMN_NAME && role <= COLUMN_STUDENT;
}

typedef struct {
    size_t filled, remarks, usual_ids, plain_names;
    bool has_odd_id;
} RowProfile;

static void read_cell(RowProfile *seen, const char *cell, ColumnRole role,
                      const ColumnProfile *column) {
    seen->filled++;
    bool is_worded = is_worded_as_remark(cell);
    if (seen->filled == 1 && is_worded && column->worded_as_remarks * 2 <= column->filled)
        seen->remarks++;
    unsigned shape = shape_of(cell);
    if (is_name(role) && !is_worded && !(shape & DIGIT))
        seen->plain_names++;
    if (!is_id(role))
        return;
    bool has_space = shape & SPACE;
    size_t alike = column->shapes[shape];
    /* In a row such as "Total, 25", the count may fall in the column of ids. */
    bool is_count = seen->remarks > 0 && seen->filled == 2 && string_is_number(cell);
    if (!is_worded && !is_count && (alike > 1 || !has_space))
        seen->usual_ids++;
    if (has_space && alike * 2 <= column->filled)
        seen->has_odd_id = true;
}

bool *remarks_find(const Sheet *sheet, const Columns *columns) {
    bool *is_remark = alloc_zeroed(sheet->rows.count + 1, sizeof *is_remark);
    /* Only the columns that say who someone is are read closely; a gradebook has many others. */
    ColumnProfile *profiles = alloc_zeroed(columns->roles.count + 1, sizeof *profiles);
    for (size_t i = 0; i < columns->roles.count; i++)
        if (i == 0 || is_id(columns->roles.items[i]) || is_name(columns->roles.items[i]))
            profiles[i] = profile_of(sheet, columns->header, i);
    for (size_t row = columns->header + 1; row < sheet->rows.count; row++) {
        RowProfile seen = {0};
        for (size_t i = 0; i < columns->roles.count; i++) {
            g_autofree char *cell = sheet_plain_cell(sheet, row, i);
            if (*cell && profiles[i].filled > 0)
                read_cell(&seen, cell, columns->roles.items[i], &profiles[i]);
            else
                seen.filled += *cell != '\0';
        }
        bool reads_as_one = seen.remarks > 0 || (seen.has_odd_id && seen.filled == 1);
        /* The commas of a sentence may have spilt it into the column of names. */
        bool has_name = seen.plain_names > 0 && !(seen.has_odd_id && seen.remarks > 0);
        is_remark[row] = reads_as_one && seen.usual_ids == 0 && !has_name;
    }
    free(profiles);
    return is_remark;
}
