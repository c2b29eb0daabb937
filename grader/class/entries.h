/* Decides, for each student and lab, which hand-in counts and when it was due. */
#ifndef CLASS_ENTRIES_H
#define CLASS_ENTRIES_H

#include "class/settings.h"

/* {"entries": [...], "notes": [...]}, sorted by student and lab; or null, with the cause. An entry
 * has `lab`, `student` and `name`; and where they apply `person`, `email`, `layout`, `group`,
 * `hand_in` (the ledger's own object), `doubt` (why a person must choose), `submitted`, `due`,
 * `late_days`, `extended` and `notes`. */
json_t *entries_list(const Class *class, Error *error);

#endif
