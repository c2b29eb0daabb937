/* A view turns a record, or a list of them, into text. */
#ifndef REPORT_VIEW_H
#define REPORT_VIEW_H

#include <jansson.h>

#include "support/text.h"

typedef void (*View)(Text *text, const json_t *value);

/* Replaces the file atomically. */
bool view_write(const char *path, View view, const json_t *value, Error *error);

#endif
