/* A 0 needs evidence: it is given only if nothing in the store could be a better answer by that
 * student. Otherwise their record has no score until a person has looked.
 *
 * There are two steps, since whether an answer earns 0 is known only after it has run. The first
 * lists the reasons for doubt in the student's entry, and the second acts on them. */
#ifndef CLASS_EVIDENCE_H
#define CLASS_EVIDENCE_H

#include "class/unmatched.h"

/* Gives the entry a `doubt` if it must have no score at all, and one of its `zero_doubts` for
 * each reason not to trust a 0. `best` is the submission that counts, or null. */
void evidence_list_doubts(json_t *entry, const Unmatched *unmatched, size_t enrolment,
                          const Submission *best);
/* Takes the score from a record that has earned nothing, if such a reason holds and no person has
 * decided otherwise. */
void evidence_apply(const Store *store, const json_t *entry, json_t *record);

#endif
