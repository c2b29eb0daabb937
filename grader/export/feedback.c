/* Every student's page in one zip. A Moodle student's is named as Moodle's upload of feedback files
 * wants it. */
#include <string.h>

#include "class/publish.h"
#include "export/export.h"
#include "export/zip.h"
#include "intake/attempts.h"
#include "score/record.h"
#include "system/fields.h"

/* Moodle takes the participant id from after the first underscore. */
static Path moodle_name(const json_t *submitter) {
    Path name = path_step(field_text(submitter, "name"));
    for (char *gap = strchr(name.text, '_'); gap; gap = strchr(gap, '_'))
        *gap = ' ';
    return name;
}

static Path name_of(const json_t *entry, const json_t *record) {
    const json_t *hand_in = json_object_get(entry, "hand_in");
    const json_t *submitter = json_array_get(json_object_get(hand_in, "submitters"), 0);
    if (field_equals(hand_in, "layout", LAYOUT_MOODLE) &&
        field_equals(submitter, "id", field_text(record, "student")))
        return path_format("%s_%s_assignsubmission_file_/%s-feedback.html",
                           moodle_name(submitter).text, field_text(submitter, "id"),
                           field_text(record, "lab"));
    return path_format("%s/%s-feedback.html", path_name(field_text(record, "folder")),
                       field_text(record, "lab"));
}

bool export_feedback(const Export *export, Text *summary, Error *error) {
    Zip zip;
    zip_open(&zip);
    size_t pages = 0, withheld = 0;
    bool ok = true;
    EACH_JSON(record, export->records) {
        if (!ok || (export->lab && !field_equals(record, "lab", export->lab->id)))
            continue;
        withheld += !record_has_score(record);
        if (!record_has_score(record))
            continue;
        const json_t *entry = json_array_get(export->entries, record_index);
        Text page = {0};
        ok = publish_page(&page, &export->class->store, entry, record, error);
        zip_add(&zip, name_of(entry, record).text, &page, false);
        text_free(&page);
        pages++;
    }
    text_format(summary, "%zu pages; %zu left out for want of a verdict\n", pages, withheld);
    return zip_close(&zip, ok ? export->out : NULL, error);
}
