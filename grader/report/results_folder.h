/* Writes views to files, each one atomically. See docs/results.md. */
#ifndef REPORT_RESULTS_FOLDER_H
#define REPORT_RESULTS_FOLDER_H

#include <jansson.h>

#include "support/text.h"

typedef void (*View)(Text *text, const json_t *value);

bool results_write_view(const char *path, View view, const json_t *value, Error *error);
/* A record that has a `student`, and its feedback. */
bool results_write_student(const char *folder, const json_t *record, Error *error);
/* grades.csv and index.html. */
bool results_write_class(const char *folder, const json_t *records, Error *error);

#endif
