/* The sheet need not be the class's roster, so each record is matched with the sheet's rows
 * afresh. A match by id beats one by name, and a record with work beats one without. A row that
 * two records fit equally well is left as it was.
 *
 * That can bring new doubts to light: work may turn out to have no row of its own. Anyone with a
 * 0 could be its author, so, as in class/evidence.h, their cell is left blank. */
#include "export/filling.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "score/record.h"
#include "system/fields.h"
#include "system/utf8.h"

bool filling_wants(const Export *export, const Lab *lab) {
    if (export->lab && export->lab != lab)
        return false;
    EACH_JSON(record, export->records)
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

/* The record that fits one row best. */
typedef struct {
    const json_t *record, *entry;
    int strength;
    bool is_contested;
} Placement;

static bool has_work(const json_t *entry) {
    return !hand_in_is_empty(json_object_get(entry, "hand_in"));
}

static void place_record(Placement *placement, const json_t *record, const json_t *entry,
                         bool by_name) {
    int strength = by_name ? 1 : 3;
    if (has_work(entry))
        strength++;
    if (strength == placement->strength)
        placement->is_contested = true;
    else if (strength > placement->strength)
        *placement = (Placement){record, entry, strength};
}

const char *filling_group_of(const Groups *groups, const json_t *record) {
    if (*field_text(record, "person") || !field_equals(record, "layout", LAYOUT_MOODLE))
        return NULL;
    return groups_find(groups, field_text(record, "name"));
}

static Placement *place_records(const Export *export, const Roster *sheet, const Lab *lab) {
    Placement *placements = alloc_zeroed(sheet->people.count, sizeof *placements);
    /* With no roster a Moodle group has one result, and the worksheet says who its members are. */
    Groups groups = groups_of(sheet);
    EACH_JSON(record, export->records) {
        if (!field_equals(record, "lab", lab->id))
            continue;
        const char *group = filling_group_of(&groups, record);
        if (group) {
            json_object_set_new(groups.named, group, json_integer((json_int_t)record_index));
            continue;
        }
        Match match = match_record(export, sheet, record);
        free(match.maybe.items);
        if (match.person)
            place_record(&placements[match.person - sheet->people.items], record,
                         json_array_get(export->entries, record_index), match.by_name);
    }
    for (size_t i = 0; i < sheet->people.count; i++) {
        const char *group = groups_of_person(&groups, &sheet->people.items[i], true);
        if (!group)
            continue;
        size_t index = (size_t)json_integer_value(json_object_get(groups.named, group));
        place_record(&placements[i], json_array_get(export->records, index),
                     json_array_get(export->entries, index), false);
    }
    groups_free(&groups);
    return placements;
}

/* The folders of the results that have a row. */
static json_t *placed_results(const Placement *placements, size_t count) {
    json_t *placed = json_object();
    for (size_t i = 0; i < count; i++)
        if (placements[i].record && !placements[i].is_contested)
            json_object_set_new(placed, field_text(placements[i].record, "folder"), json_true());
    return placed;
}

static const char *origin_of(const json_t *entry) {
    return field_text(json_object_get(entry, "hand_in"), "origin");
}

/* The set of the origins of downloads that have work with no row in the sheet, or work that the
 * sheet shows to be filed under a group's name. */
static json_t *doubtful_downloads(const Export *export, const Roster *sheet, const Lab *lab,
                                  const Placement *placements, const json_t *placed) {
    json_t *origins = json_object();
    EACH_JSON(record, export->records) {
        const json_t *entry = json_array_get(export->entries, record_index);
        if (!field_equals(record, "lab", lab->id) || !has_work(entry) ||
            json_object_get(placed, field_text(record, "folder")))
            continue;
        /* Someone in the roster who fits no row at all is in another section. */
        Match match = match_record(export, sheet, record);
        free(match.maybe.items);
        if (match.person || !(*field_text(record, "person") || field_is_true(entry, "settled")))
            json_object_set_new(origins, origin_of(entry), json_true());
    }
    for (size_t i = 0; i < sheet->people.count; i++) {
        const json_t *entry = placements[i].entry;
        const Person *known = roster_person(&export->class->roster, field_text(entry, "person"));
        if (known && *known->name)
            continue;
        Identity identity = {LAYOUT_CANVAS, "", field_text(entry, "name"), ""};
        if (field_equals(entry, "layout", LAYOUT_CANVAS) && has_work(entry) &&
            !*field_text(entry, "group") && !field_is_true(entry, "settled") &&
            identity_has_other_name(&identity, &sheet->people.items[i]))
            json_object_set_new(origins, origin_of(entry), json_true());
    }
    return origins;
}

/* A 0 is proven if a person gave it, or if no doubtful download could hold other work of theirs.
 * The download that their own work came in cannot. */
static bool is_unproven_zero(const Placement *placement, const json_t *doubtful) {
    if (!record_has_score(placement->record) || field_number(placement->record, "score") > 0 ||
        json_object_get(placement->record, "override"))
        return false;
    size_t others = json_object_size(doubtful);
    if (has_work(placement->entry) && json_object_get(doubtful, origin_of(placement->entry)))
        others--;
    return others > 0;
}

/* The record's score out of `points`, to two decimal places, and never above `points`. */
static double scaled_score(const json_t *record, double points) {
    /* Without it, a half that binary fractions leave just short would be rounded down. */
    const double nudge = 1e-7;
    double share = field_number(record, "score") / field_number(record, "max_score");
    return fmin(round(share * points * 100 + nudge), floor(points * 100 + nudge)) / 100;
}

static void set_score(Roster *sheet, size_t row, size_t column, const json_t *record, double points,
                      bool has_comma) {
    char cell[32] = "";
    if (field_number(record, "max_score") > 0)
        SET_FIELD(cell, "%.2f", scaled_score(record, points));
    if (has_comma)
        g_strdelimit(cell, ".", ',');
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

static void summarise(Text *summary, const json_t *lists) {
    static const char *const labels[][2] = {
        {"blank", "blank, with no verdict"},
        {"unproven", "blank, and not 0, since work with no row of its own may be theirs"},
        {"kept", "Moodle ignores a blank, so these keep the grade that they have there"},
        {"excused", "left excused"},
        {"unknown", "left as they were, with no result"},
        {"unplaced", "with a result, but no row of their own"}};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        report(summary, labels[i][1], json_object_get(lists, labels[i][0]));
}

/* The list that a row belongs on. */
static const char *outcome_of(const Placement *placement, const char *cell,
                              const json_t *doubtful) {
    if (strcasecmp(cell, "EX") == 0)
        return "excused";
    if (!placement->record || placement->is_contested)
        return "unknown";
    if (is_unproven_zero(placement, doubtful))
        return "unproven";
    return record_has_score(placement->record) ? "filled" : "blank";
}

static void list_unplaced(json_t *lists, const Export *export, const Lab *lab,
                          const json_t *placed) {
    EACH_JSON(record, export->records) {
        if (!field_equals(record, "lab", lab->id) ||
            json_object_get(placed, field_text(record, "folder")))
            continue;
        bool is_anonymous = field_equals(record, "name", "anon");
        field_add_text(lists, "unplaced", field_text(record, is_anonymous ? "student" : "name"));
    }
}

bool filling_fill(const Export *export, Roster *sheet, const Lab *lab, size_t column,
                  const char *maximum, Text *summary, Error *error) {
    const char *title = sheet_cell(&sheet->sheet, sheet->columns.header, column);
    double points;
    if (!sheet_number(maximum, &points) || points <= 0)
        return error_set(error, "%s does not say how many points `%s` is worth", export->sheet,
                         title);
    const char *comma = strrchr(maximum, ',');
    bool has_comma = comma && !strchr(comma, '.'); /* as its decimal mark */
    Placement *placements = place_records(export, sheet, lab);
    json_t *lists = json_object(), *placed = placed_results(placements, sheet->people.count);
    json_t *doubtful = doubtful_downloads(export, sheet, lab, placements, placed);
    for (size_t i = 0; i < sheet->people.count; i++) {
        const Person *person = &sheet->people.items[i];
        const char *name = *person->name ? person->name : person->id;
        const char *cell = sheet_cell(&sheet->sheet, person->row, column);
        const char *outcome = outcome_of(&placements[i], cell, doubtful);
        bool is_blanked = strcmp(outcome, "blank") == 0 || strcmp(outcome, "unproven") == 0;
        field_add_text(lists, outcome, name);
        if (is_blanked && *cell && sheet->columns.moodle_maximum > 0)
            field_add_text(lists, "kept", name);
        if (is_blanked)
            sheet_set(&sheet->sheet, person->row, column, "");
        else if (strcmp(outcome, "filled") == 0)
            set_score(sheet, person->row, column, placements[i].record, points, has_comma);
    }
    list_unplaced(lists, export, lab, placed);
    text_format(summary, "%s: %zu grades out of %g in `", lab->id, field_length(lists, "filled"),
                points);
    utf8_append_inert(summary, title);
    text_format(summary, "`\n");
    summarise(summary, lists);
    bool any = json_object_size(placed) > 0;
    json_decref(lists);
    json_decref(placed);
    json_decref(doubtful);
    free(placements);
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
    /* A workbook stores no empty cells at the end of a row, and an import wants them. */
    size_t width = sheet->columns.roles.count;
    for (size_t row = sheet->columns.header; row < sheet->sheet.rows.count; row++)
        if (sheet->sheet.rows.items[row].count > 0 && sheet->sheet.rows.items[row].count < width)
            sheet_set(&sheet->sheet, row, width - 1, "");
    Text text = {0};
    sheet_append(&text, &sheet->sheet);
    bool ok = file_replace(export->out, text_string(&text), text.length, error);
    text_free(&text);
    return ok;
}
