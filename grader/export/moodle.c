/* Moodle's offline grading worksheet, filled in. It is for one assignment. */
#include "export/filling.h"
#include "intake/attempts.h"
#include "system/fields.h"

/* Participant ids belong to one assignment, so they tell whether this is that lab's worksheet. */
static bool is_for_lab(const Export *export, const Roster *sheet) {
    bool has_ids = false;
    EACH_JSON(record, export->records) {
        if (!field_equals(record, "lab", export->lab->id) ||
            !field_equals(record, "layout", LAYOUT_MOODLE) || *field_text(record, "group"))
            continue;
        if (roster_find(sheet, &(Identity){LAYOUT_MOODLE, field_text(record, "student"), "", ""}))
            return true;
        has_ids = true;
    }
    return !has_ids;
}

bool export_moodle(const Export *export, Text *summary, Error *error) {
    if (!export->lab)
        return error_set(error, "a worksheet is for one lab; name it with --lab");
    Roster sheet;
    bool ok = roster_load(&sheet, export->sheet, export->sheet, export->class->course, NULL, error);
    size_t maximum = sheet.columns.moodle_maximum;
    ok =
        ok &&
        (maximum > 0 ||
         error_set(error,
                   "%s is not Moodle's grading worksheet of an assignment that is graded in points",
                   export->sheet)) &&
        (is_for_lab(export, &sheet) ||
         error_set(error,
                   "%s is another assignment's worksheet: it has none of the participant ids of %s",
                   export->sheet, export->lab->id)) &&
        filling_fill(export, &sheet, export->lab, maximum - 1,
                     sheet_cell(&sheet.sheet, sheet.people.items[0].row, maximum), summary,
                     error) &&
        filling_save(export, &sheet, error);
    roster_free(&sheet);
    return ok;
}
