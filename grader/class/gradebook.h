/* Turns entries and their runs into the records that views show. Nothing is run here. */
#ifndef CLASS_GRADEBOOK_H
#define CLASS_GRADEBOOK_H

#include "class/class.h"

/* From what entries_list gave: {title, labs: [{id, title, weight}], records, notes, unmatched},
 * with a record for each entry, in that order. */
json_t *gradebook_make(const Class *class, const json_t *entries);
/* The record of a hand-in that has no files to grade, or of none. */
json_t *gradebook_unrun(const Lab *lab, const json_t *hand_in, uint64_t seed);

/* The place of the one record of that lab, or of any if `lab` is null, whose student, person, name
 * or e-mail is `who`; or -1, with the cause. */
ssize_t gradebook_find(const json_t *gradebook, const char *who, const Lab *lab, Error *error);

#endif
