/* A class's results in the forms that other systems take. See docs/exports.md. */
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "class/class.h"

typedef struct {
    const Class *class;
    const json_t *entries, *records; /* arrays, in step */
    const Lab *lab;                  /* null for every lab that has results */
    const char *sheet, *column;      /* for a gradebook; `column` may be null */
    const char *out;
} Export;

/* Each writes `out`, and appends what the instructor should know to `summary`. */
bool export_canvas(const Export *export, Text *summary, Error *error);
bool export_moodle(const Export *export, Text *summary, Error *error);
bool export_feedback(const Export *export, Text *summary, Error *error);
bool export_similarity(const Export *export, Text *summary, Error *error);

#endif
