/* Scores that a person sets in place of the grader's, and their choice among several files. */
#ifndef CLASS_OVERRIDES_H
#define CLASS_OVERRIDES_H

#include "class/decisions.h"

/* Adds an override for an entry, whose record is `record`, to the ledger. */
bool overrides_add(Class *class, json_t *entry, const json_t *record, const Decision *decision,
                   Error *error);

/* Overrides that an earlier grader stored have no `lab_version`. This gives each the version in the
 * stored run of its file, so call it before anything is graded again. */
void overrides_add_lab_versions(Store *store);

/* Applies the entry's overrides to its record; `index` is from decisions_index. If one was made for
 * an earlier submission, the record gets no score. If the lab has changed since, the override
 * still applies, and the record gets a note. */
void overrides_apply(const json_t *index, const json_t *entry, json_t *record);

#endif
