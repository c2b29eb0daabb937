/* What people have decided, with `grader match`, about whose a submission is. */
#ifndef CLASS_MATCHES_H
#define CLASS_MATCHES_H

#include "class/class.h"
#include "intake/matching.h"

/* Appends {lab, layout, student, people | nobody | removed, author, at} to the ledger. `decision`
 * has all but the last two, and is taken over. */
void matches_add(Class *class, json_t *decision, const char *author);
/* The decisions that stand, for matches_find and for the caller to release. */
json_t *matches_index(const json_t *ledger);
/* The one about that submitter in that lab, or in any lab if `lab` is null; or null. */
const json_t *matches_find(const json_t *index, const char *lab, const Identity *submitter);

#endif
