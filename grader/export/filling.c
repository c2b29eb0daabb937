#include "export/filling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "score/record.h"
#include "system/fields.h"
#include "system/utf8.h"

bool filling_wants(const Export *export, const Lab *lab) {
    EACH_JSON(record, !export->lab || export->lab == lab ? export->records : NULL)
        if (field_equals(record, "lab", lab->id))
            return true;
    return false;
}

static Match match_record(const Export *export, const Roster *sheet, const json_t *record) {
    const Person *person = roster_person(&export->class->roster, field_text(record, "person"));
    return roster_match(
        sheet, &(Identity){field_text(record, "layout"), field_text(record, "student"),
                           field_text(record, "name"), field_text(record, "email"), person});
}

/* A row that two records fit equally well gets neither. An id outranks a name. */
typedef struct {
    const json_t *record;
    int strength;
    bool is_contested;
} Tenant;

static Tenant *find_tenants(const Export *export, const Roster *sheet, const Lab *lab) {
    Tenant *tenants = alloc_zeroed(sheet->people.count, sizeof *tenants);
    EACH_JSON(record, export->records) {
        if (!field_equals(record, "lab", lab->id))
            continue;
        Match match = match_record(export, sheet, record);
        free(match.maybe.items);
        Tenant *tenant = match.person ? &tenants[match.person - sheet->people.items] : NULL;
        int strength = (match.by_name ? 1 : 3) +
                       !record_has_status(record, record_status_name(RECORD_MISSING));
        if (tenant && strength == tenant->strength)
            tenant->is_contested = true;
        else if (tenant && strength > tenant->strength)
            *tenant = (Tenant){record, strength};
    }
    return tenants;
}

static void set_score(Roster *sheet, size_t row, size_t column, const json_t *record, double points,
                      bool has_comma) {
    char cell[32] = "";
    double most = field_number(record, "max_score");
    if (record_has_score(record) && most > 0)
        SET_FIELD(cell, "%.2f",
                  fmin(round(field_number(record, "score") / most * points * 100 + 1e-7) / 100,
                       floor(points * 100 + 1e-7) / 100));
    if (has_comma && *cell)
        *strchr(cell, '.') = ',';
    sheet_set(&sheet->sheet, row, column, cell);
}

static void report(Text *summary, const char *label, json_t *names) {
    char *list = fields_join(names);
    if (*list) {
        text_format(summary, "  %s: ", label);
        utf8_append_inert(summary, list);
        text_format(summary, "\n");
    }
    free(list);
}

bool filling_fill(const Export *export, Roster *sheet, const Lab *lab, size_t column,
                  const char *maximum, Text *summary, Error *error) {
    const char *title = sheet_cell(&sheet->sheet, sheet->columns.header, column);
    double points;
    if (!sheet_number(maximum, &points) || points <= 0)
        return error_set(error, "%s does not say how many points `%s` is worth", export->sheet,
                         title);
    bool has_comma = strchr(maximum, ',') && !strchr(maximum, '.');
    Tenant *tenants = find_tenants(export, sheet, lab);
    json_t *lists = json_object(), *placed = json_object();
    for (size_t i = 0; i < sheet->people.count; i++) {
        const Person *person = &sheet->people.items[i];
        const json_t *record = tenants[i].is_contested ? NULL : tenants[i].record;
        bool is_excused = strcasecmp(sheet_cell(&sheet->sheet, person->row, column), "EX") == 0;
        field_add_text(lists,
                       is_excused                 ? "excused"
                       : !record                  ? "unknown"
                       : record_has_score(record) ? "filled"
                                                  : "blank",
                       *person->name ? person->name : person->id);
        if (record)
            json_object_set_new(placed, field_text(record, "folder"), json_true());
        if (record && !is_excused)
            set_score(sheet, person->row, column, record, points, has_comma);
    }
    EACH_JSON(record, export->records)
        if (field_equals(record, "lab", lab->id) &&
            !json_object_get(placed, field_text(record, "folder")))
            field_add_text(lists, "unplaced", field_text(record, "name"));
    text_format(summary, "%s: %zu grades out of %g in `", lab->id, field_length(lists, "filled"),
                points);
    utf8_append_inert(summary, title);
    text_format(summary, "`\n");
    report(summary, "blank, with no verdict", json_object_get(lists, "blank"));
    report(summary, "left excused", json_object_get(lists, "excused"));
    report(summary, "left as they were, with no result", json_object_get(lists, "unknown"));
    report(summary, "with a result, but no row of their own", json_object_get(lists, "unplaced"));
    bool any = json_object_size(placed) > 0;
    json_decref(lists);
    json_decref(placed);
    free(tenants);
    return any || error_set(error, "nobody in %s has a result for %s; is it this class's?",
                            export->sheet, lab->id);
}

/* Rows are matched by their ids, so the names, which students choose, can be made safe to open. */
bool filling_save(const Export *export, Roster *sheet, Error *error) {
    for (size_t i = 0; i < sheet->people.count; i++)
        for (size_t column = 0; column < sheet->columns.roles.count; column++) {
            ColumnRole role = sheet->columns.roles.items[column];
            if (role < COLUMN_NAME || role > COLUMN_GROUP)
                continue;
            char *inert =
                sheet_disarm(sheet_cell(&sheet->sheet, sheet->people.items[i].row, column));
            sheet_set(&sheet->sheet, sheet->people.items[i].row, column, inert);
            free(inert);
        }
    Text text = {0};
    sheet_append(&text, &sheet->sheet);
    bool ok = file_replace(export->out, text_string(&text), text.length, error);
    text_free(&text);
    return ok;
}
