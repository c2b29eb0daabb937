/* Where a student's files are in the results folder. */
#include "report/class_views.h"

#include "system/fields.h"

Path class_view_path(const json_t *record, const char *suffix) {
    return path_format("%s/%s.%s", field_text(record, "folder"), field_text(record, "lab"), suffix);
}

Path class_copy_path(const json_t *record, const json_t *file) {
    static const char *const inert[] = {".cu",   ".md",  ".txt",   ".pdf", ".doc",
                                        ".docx", ".odt", ".pages", ".rtf", NULL};
    Path name = path_step(field_text(file, "name"));
    Path folder = path_format("%s", field_text(record, "folder"));
    if (field_is_true(record, "owner_in_doubt"))
        folder = path_join(CLASS_WITHHELD_FOLDER, path_name(field_text(record, "folder")));
    /* A browser would run a student's page. */
    return path_format("%s/%s/%s%s", folder.text, field_text(record, "lab"), name.text,
                       string_has_any_suffix(name.text, inert) ? "" : ".txt");
}
