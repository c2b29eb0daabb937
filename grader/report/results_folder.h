/* Writes views to files, each one atomically. See docs/results.md. */
#ifndef REPORT_RESULTS_FOLDER_H
#define REPORT_RESULTS_FOLDER_H

#include <jansson.h>

#include "support/text.h"

typedef void (*View)(Text *text, const json_t *value);

bool results_write_view(const char *path, View view, const json_t *value, Error *error);

#endif
