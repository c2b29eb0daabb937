#include "intake/roster_file.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "intake/column_titles.h"
#include "intake/identify.h"
#include "intake/remarks.h"
#include "intake/times.h"
#include "system/moment.h"
#include "system/utf8.h"

/* People write ="007" or '007 to make a spreadsheet keep leading zeros, and a spreadsheet may
 * save 7 as 7.0. This returns the id alone, for the caller to free. */
static char *clean_id(const char *cell) {
    size_t length = strlen(cell);
    if (text_starts_with(cell, "=\"") && length > 2 && cell[length - 1] == '"')
        return alloc_substring(cell + 2, length - 3);
    if (*cell == '\'' || *cell == '#')
        cell++;
    size_t digits = strspn(cell, "0123456789");
    if (digits > 0 && strcmp(cell + digits, ".0") == 0)
        return alloc_substring(cell, digits);
    return string_trim(cell, strlen(cell));
}

static char *cell_of(const Roster *roster, size_t row, ColumnRole role) {
    return sheet_plain_cell(&roster->sheet, row, columns_index(&roster->columns, role));
}

static char *name_in(const Roster *roster, size_t row) {
    g_autofree char *name = cell_of(roster, row, COLUMN_NAME);
    if (*name)
        return g_steal_pointer(&name);
    g_autofree char *student = cell_of(roster, row, COLUMN_STUDENT);
    if (*student)
        return g_steal_pointer(&student);
    g_autofree char *first = cell_of(roster, row, COLUMN_FIRST_NAME);
    g_autofree char *last = cell_of(roster, row, COLUMN_LAST_NAME);
    return alloc_format("%s%s%s", first, *first && *last ? " " : "", last);
}

static void add_cells(Strings *cells, const Roster *roster, size_t row, ColumnRole role) {
    for (size_t i = 0; i < roster->columns.roles.count; i++) {
        if (roster->columns.roles.items[i] != role)
            continue;
        char *cell = sheet_plain_cell(&roster->sheet, row, i), *id = clean_id(cell);
        if (*id)
            STRINGS_ADD(cells, id);
        free(id);
        free(cell);
    }
}

static const char *own_id(const Person *person) {
    if (person->aliases.count > 0)
        return person->aliases.items[0];
    return *person->participant ? person->participant : person->name;
}

static Person person_in(const Roster *roster, size_t row, const char *time) {
    char *participant = cell_of(roster, row, COLUMN_PARTICIPANT);
    Person person = {.name = name_in(roster, row),
                     .email = cell_of(roster, row, COLUMN_EMAIL),
                     .group = cell_of(roster, row, COLUMN_GROUP),
                     .time = alloc_string(time),
                     .participant = alloc_string(participant + strcspn(participant, "0123456789")),
                     .row = row};
    free(participant);
    for (ColumnRole role = COLUMN_ID; role <= COLUMN_LMS_ID; role++)
        add_cells(&person.aliases, roster, row, role);
    add_cells(&person.submission_ids, roster, row, COLUMN_SUBMISSION);
    add_cells(&person.maybe_groups, roster, row, COLUMN_MAYBE_GROUP);
    if (person.aliases.count == 0 && columns_have(&roster->columns, COLUMN_STUDENT) &&
        !roster->columns.is_canvas && *person.name)
        strings_take(&person.aliases, clean_id(person.name));
    /* GitHub Classroom's identifier is often a name. */
    for (size_t i = 0; i < person.aliases.count && !*person.name; i++)
        if (strchr(person.aliases.items[i], ' ') &&
            !strpbrk(person.aliases.items[i], "0123456789")) {
            free(person.name);
            person.name = alloc_string(person.aliases.items[i]);
        }
    person.id = alloc_string(own_id(&person));
    return person;
}

/* The one that Canvas makes for an instructor's Student View. */
static bool is_test_student(const Roster *roster, const Person *person) {
    return roster->columns.is_canvas &&
           (!strcmp(person->name, "Student, Test") || !strcmp(person->name, "Test Student"));
}

/* A blank or ruled row, a header that came again with a page, or one of Canvas's that is no
 * student. */
static bool is_nobody(const Roster *roster, const Person *person) {
    const Sheet *sheet = &roster->sheet;
    bool repeats_header = true;
    for (size_t i = 0; i < roster->columns.roles.count; i++)
        repeats_header &= !strcmp(sheet_cell(sheet, person->row, i),
                                  sheet_cell(sheet, roster->columns.header, i));
    char *letters = utf8_squash(person->id);
    bool is_blank = !*letters;
    free(letters);
    /* Canvas's row of points is known by its words too, in case the columns were rearranged. */
    return is_blank || repeats_header || !strcasecmp(person->id, "Points Possible") ||
           (roster->columns.is_canvas && person->aliases.count == 0) ||
           is_test_student(roster, person);
}

static bool is_sound(const Roster *roster, const Person *person, Error *error) {
    const Strings *cells = &roster->sheet.rows.items[person->row];
    for (size_t i = roster->columns.roles.count; i < cells->count; i++)
        if (*cells->items[i])
            return error_set(
                error, "has more cells than the header; put quotes round a name with a comma");
    for (size_t i = 0; i < person->aliases.count; i++) {
        const char *id = person->aliases.items[i], *power = strcasestr(id, "E+");
        if (power && id + strspn(id, "0123456789.,") == power)
            return error_set(
                error, "has the id %s, which a spreadsheet has rounded; save that column as text",
                id);
    }
    return true;
}

/* Someone in two sections has two rows that say the same. */
static bool says_the_same(const Person *person, const Person *other) {
    return person->aliases.count > 0 && !strcmp(other->name, person->name) &&
           !strcmp(other->group, person->group) && !strcmp(other->time, person->time);
}

static bool add_person(Roster *roster, size_t row, const char *time, Error *error) {
    Person person = person_in(roster, row, time);
    const Person *other = roster_person(roster, person.id);
    bool ok = true;
    if (is_nobody(roster, &person)) {
        if (is_test_student(roster, &person))
            STRINGS_ADD(&roster->test_ids, person.id);
    } else if (!is_sound(roster, &person, error)) {
        ok = false;
    } else if (other) {
        ok = says_the_same(&person, other) ||
             error_set(error, "repeats `%s`; give each person one row, with an id of their own",
                       person.id);
    } else {
        roster_add(roster, person);
        return true;
    }
    person_free(&person);
    return ok;
}

/* "2", "02-launch-config" or "Lab 2". */
static const Lab *lab_called(const Course *course, const char *name, Error *error) {
    const Lab *lab = course_find(course, name, error);
    return lab ? lab : identify_by_title(course, name);
}

static bool add_row(Roster *roster, size_t row, const char *time, const Course *course,
                    const Lab *lab, Error *error) {
    size_t labs = columns_index(&roster->columns, COLUMN_LAB);
    char *cell = sheet_plain_cell(&roster->sheet, row, labs), *id = clean_id(cell);
    free(cell);
    bool names_a_lab =
        lab && *id && strcmp(id, "-") != 0 &&
        strcasecmp(id, sheet_cell(&roster->sheet, roster->columns.header, labs)) != 0;
    Error cause = {0};
    const Lab *named = names_a_lab ? lab_called(course, id, &cause) : lab;
    free(id);
    if (names_a_lab && !named)
        return error_set(error, "row %zu: %s", row + 1, cause.message);
    return named != lab || add_person(roster, row, time, &cause) ||
           error_set(error, "row %zu %s", row + 1, cause.message);
}

static bool add_people(Roster *roster, const Course *course, const Lab *lab, Error *error) {
    const Sheet *sheet = &roster->sheet;
    Strings times = times_read(sheet, &roster->columns, &roster->time_doubt);
    bool *is_remark = remarks_find(sheet, &roster->columns), ok = true;
    for (size_t row = roster->columns.header + 1; ok && row < sheet->rows.count; row++)
        ok = is_remark[row] || add_row(roster, row, times.items[row], course, lab, error);
    free(is_remark);
    strings_free(&times);
    bool is_by_lab = lab && columns_have(&roster->columns, COLUMN_LAB);
    return ok && (roster->people.count > 0 || is_by_lab || error_set(error, "it lists nobody"));
}

bool roster_load(Roster *roster, const char *path, const char *name, const Course *course,
                 const Lab *lab, Error *error) {
    *roster = (Roster){.index = json_object()};
    Text saved = {0};
    if (!file_read(path, SHEET_MAX_BYTES, &saved, error))
        return false;
    Error cause;
    bool ok = columns_find(&roster->columns, &roster->sheet, &saved, &cause) &&
              add_people(roster, course, lab, &cause);
    text_free(&saved);
    return ok || error_set(error, "%s: %s", name, cause.message);
}

bool roster_check_times(const Roster *roster, const char *name, const char *zone, Error *error) {
    if (*roster->time_doubt.message)
        return error_set(error, "%s: %s", name, roster->time_doubt.message);
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        Moment moment;
        Error cause;
        if (*person->time && !moment_parse_in(person->time, zone, &moment, &cause))
            return error_set(error, "%s: row %zu: %s", name, person->row + 1, cause.message);
    }
    return true;
}
