/* What in a gradebook needs a person. */
#ifndef REPORT_REVIEW_H
#define REPORT_REVIEW_H

#include <jansson.h>

#include "support/text.h"

/* {"format", "undecided": [...], "notes": [...], "written": [...]}. An item has `kind` and
 * `message`, and if it is about a student `student`, `name`, `lab` and `page`. A written answer has
 * `file`, `path` and `sha256` in place of the first two. */
json_t *review_list(const json_t *gradebook);
/* It shows a written answer's `text`, if the caller has added that. */
void review_append(Text *text, const json_t *review);

#endif
