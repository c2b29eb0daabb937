/* Decides, for each student and lab, which hand-in counts and when it was due. */
#ifndef CLASS_ENTRIES_H
#define CLASS_ENTRIES_H

#include "class/class.h"

/* {"entries": [...], "notes": [...], "unmatched": [...]}, sorted by student and lab; or null, with
 * the cause. An entry has `lab`, `student` and `name`; and where they apply `person`, `email`,
 * `layout`, `group`, `other_ids` (that their work came under), `settled` (a person said whose it
 * is), `hand_in` and `reply_to` (the ledger's own objects), `doubt` (why a person must choose),
 * `zero_doubts` (see evidence.h), `submitted`, `due`, `late_days`, `extended` and `notes`. */
json_t *entries_list(const Class *class, Error *error);

#endif
