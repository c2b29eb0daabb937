/* Views of a whole class. Each takes a gradebook: {title, labs, records, notes}. */
#ifndef REPORT_CLASS_VIEWS_H
#define REPORT_CLASS_VIEWS_H

#include <jansson.h>

#include "system/files.h"

void class_append_table(Text *text, const json_t *gradebook);
void class_append_csv(Text *text, const json_t *gradebook);
void class_append_totals(Text *text, const json_t *gradebook);
void class_append_html(Text *text, const json_t *gradebook);

/* Copies of work that may be a classmate's go here, and not in the student's own folder. */
#define CLASS_WITHHELD_FOLDER "store/withheld"

/* Within the results folder: a record's view with that suffix, and the copy of a file of theirs. */
Path class_view_path(const json_t *record, const char *suffix);
Path class_copy_path(const json_t *record, const json_t *file);

#endif
