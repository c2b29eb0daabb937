/* Canvas's gradebook export, filled in for its import. */
#include <stdlib.h>
#include <string.h>

#include "export/filling.h"
#include "intake/identify.h"
#include "intake/roster_file.h"
#include "system/fields.h"
#include "system/utf8.h"

/* The row "Points Possible", in any language: the first with a name but no id. If there is none,
 * it returns the header's row. */
static size_t points_row(const Roster *sheet) {
    size_t ids = columns_index(&sheet->columns, COLUMN_ID);
    for (size_t row = sheet->columns.header + 1; row < sheet->people.items[0].row; row++)
        if (*sheet_cell(&sheet->sheet, row, 0) && !*sheet_cell(&sheet->sheet, row, ids))
            return row;
    return sheet->columns.header;
}

/* Without the " (1234)" that Canvas adds; empty for a column that is no assignment's. */
static Path assignment_title(const Roster *sheet, size_t column) {
    const char *title = sheet_cell(&sheet->sheet, sheet->columns.header, column),
               *open = strrchr(title, '(');
    double points;
    if (!sheet_number(sheet_cell(&sheet->sheet, points_row(sheet), column), &points))
        return (Path){0};
    bool has_id =
        open && open > title && strcmp(open + 1 + strspn(open + 1, "0123456789"), ")") == 0;
    size_t length = has_id ? (size_t)(open - title - 1) : strlen(title);
    return path_format("%.*s", (int)length, title);
}

static bool is_about(const char *title, const Course *course, const Lab *lab) {
    const Lab *named = identify_by_title(course, title);
    char *words = utf8_squash(title), *own = utf8_squash(lab->title);
    bool is_it = named ? named == lab : strstr(words, own) != NULL;
    free(words);
    free(own);
    return is_it;
}

static bool find_column(const Export *export, const Roster *sheet, const LabPolicy *lab,
                        size_t *column, Error *error) {
    const char *wanted = export->column ? export->column : lab->column;
    json_t *all = json_array(), *fitting = json_array();
    for (size_t i = 0; i < sheet->columns.roles.count; i++) {
        Path title = assignment_title(sheet, i);
        const char *whole = sheet_cell(&sheet->sheet, sheet->columns.header, i);
        if (!*title.text)
            continue;
        json_array_append_new(all, utf8_json(whole));
        bool fits;
        if (wanted)
            fits = strcasecmp(wanted, title.text) == 0 || strcasecmp(wanted, whole) == 0;
        else
            fits = is_about(title.text, export->class->course, lab->lab);
        if (fits) {
            json_array_append_new(fitting, utf8_json(whole));
            *column = i;
        }
    }
    size_t count = json_array_size(fitting);
    char *list = fields_join(count > 0 ? fitting : all);
    SET_FIELD(error->message, "%s of %s fits %s; give --lab and --column, with one of: %s",
              count > 0 ? "more than one column" : "no column", export->sheet,
              wanted ? wanted : lab->lab->id, list);
    free(list);
    json_decref(all);
    json_decref(fitting);
    return count == 1;
}

static bool fill_labs(const Export *export, Roster *sheet, Text *summary, Error *error) {
    size_t points = points_row(sheet);
    if (!sheet->columns.is_canvas || points == sheet->columns.header)
        return error_set(
            error,
            "%s is not Canvas's gradebook export, which has the columns Student, ID and "
            "Section, in that order, and a row of Points Possible",
            export->sheet);
    bool has_filled = false;
    for (size_t i = 0; i < export->class->policy.labs.count; i++) {
        const LabPolicy *lab = &export->class->policy.labs.items[i];
        if (!filling_wants(export, lab->lab))
            continue;
        if (export->column && has_filled)
            return error_set(error, "--column needs --lab");
        size_t column = 0;
        if (!find_column(export, sheet, lab, &column, error))
            return false;
        const char *maximum = sheet_cell(&sheet->sheet, points, column);
        if (!filling_fill(export, sheet, lab->lab, column, maximum, summary, error))
            return false;
        has_filled = true;
    }
    return true;
}

bool export_canvas(const Export *export, Text *summary, Error *error) {
    Roster sheet;
    bool ok =
        roster_load(&sheet, export->sheet, export->sheet, export->class->course, NULL, error) &&
        fill_labs(export, &sheet, summary, error) && filling_save(export, &sheet, error);
    roster_free(&sheet);
    return ok;
}
