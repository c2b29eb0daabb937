/* Moodle's offline grading worksheet, filled in. It is for one assignment. */
#include "export/filling.h"
#include "intake/attempts.h"
#include "intake/roster_file.h"
#include "system/fields.h"

/* Participant ids belong to one assignment, so they tell whether this is that lab's worksheet. */
static bool is_for_lab(const Export *export, const Roster *sheet) {
    Groups groups = groups_of(sheet);
    bool has_ids = false, shares_one = false;
    EACH_JSON(record, export->records) {
        /* With a roster, an id that fits nobody may be a group's. */
        bool is_stranger = export->class->roster.people.count > 0 && !*field_text(record, "person");
        if (!field_equals(record, "lab", export->lab->id) ||
            !field_equals(record, "layout", LAYOUT_MOODLE) || *field_text(record, "group") ||
            is_stranger || filling_group_of(&groups, record))
            continue;
        has_ids = true;
        shares_one |= roster_find(sheet, &(Identity){LAYOUT_MOODLE, field_text(record, "student"),
                                                     "", ""}) != NULL;
    }
    groups_free(&groups);
    return shares_one || !has_ids;
}

static bool fill_worksheet(const Export *export, Roster *sheet, Text *summary, Error *error) {
    size_t maximum_column = sheet->columns.moodle_maximum;
    if (maximum_column == 0)
        return error_set(
            error, "%s is not Moodle's grading worksheet of an assignment that is graded in points",
            export->sheet);
    if (!is_for_lab(export, sheet))
        return error_set(
            error, "%s is another assignment's worksheet: it has none of the participant ids of %s",
            export->sheet, export->lab->id);
    const char *maximum = sheet_cell(&sheet->sheet, sheet->people.items[0].row, maximum_column);
    return filling_fill(export, sheet, export->lab, maximum_column - 1, maximum, summary, error);
}

bool export_moodle(const Export *export, Text *summary, Error *error) {
    if (!export->lab)
        return error_set(error, "a worksheet is for one lab; name it with --lab");
    Roster sheet;
    bool ok =
        roster_load(&sheet, export->sheet, export->sheet, export->class->course, NULL, error) &&
        fill_worksheet(export, &sheet, summary, error) && filling_save(export, &sheet, error);
    text_format(summary,
                "Moodle skips a row that was graded there after this worksheet was downloaded.\n");
    roster_free(&sheet);
    return ok;
}
