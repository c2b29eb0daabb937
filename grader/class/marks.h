/* The marks that people give for written answers. The last mark for a question is in force for
 * as long as the student's answer to that question stays the same. */
#ifndef CLASS_MARKS_H
#define CLASS_MARKS_H

#include "class/decisions.h"

/* Adds a mark to the ledger, and returns it. `decision->part` is the question, and its `reason` the
 * comment. `answer` is from responses_to. */
json_t *marks_add(Class *class, const json_t *entry, const Decision *decision, double out_of,
                  const Digest *answer);

/* Lists the entry's marks in its record, and scores the written part once every question has
 * one. `index` is from decisions_index. Use it between rescore_points and overrides_apply. */
void marks_apply(const Class *class, const json_t *index, const json_t *entry, json_t *record);

#endif
