/* Views of a whole class. Each takes an array of records that have a `student`. */
#ifndef REPORT_CLASS_VIEWS_H
#define REPORT_CLASS_VIEWS_H

#include <jansson.h>

#include "support/text.h"

/* A student's records and feedback are in CLASS_STUDENTS_FOLDER/<student>/<lab>.json and .txt. */
#define CLASS_STUDENTS_FOLDER "students"

void class_append_table(Text *text, const json_t *records);
void class_append_csv(Text *text, const json_t *records);
void class_append_html(Text *text, const json_t *records);

#endif
