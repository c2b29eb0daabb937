/* Decides, for each student and lab, which hand-in counts and when it was due. The result is an
 * entry.
 *
 * This is the middle of the path from a download to a grade. Every command that changes a
 * results folder goes along it again, so only the first and third steps store anything:
 *
 *   ledger.h     adds a download's hand-ins to the ledger
 *   entries.h    gives each student an entry for each lab, with the hand-in that counts
 *   work.h       grades the hand-ins that count, and stores each record as a run
 *   gradebook.h  applies the course's points, people's decisions and lateness to each run
 *   publish.h    writes the pages and sheets */
#ifndef CLASS_ENTRIES_H
#define CLASS_ENTRIES_H

#include "class/class.h"

/* {"entries": [...], "notes": [...], "unmatched": [...]}, sorted by student and lab; or null, with
 * the cause. An entry has `lab`, `student` and `name`; and where they apply `person`, `email`,
 * `layout`, `group`, `other_ids` (that their work came under), `settled` (a person said whose it
 * is), `hand_in` and `reply_to` (the ledger's own objects), `doubt` (why a person must choose),
 * `owner_in_doubt` (the work may be a classmate's), `zero_doubts` (see evidence.h), `submitted`,
 * `due`, `late_days`, `extended`, `written`, `written_arrival` (see written_lateness.h) and
 * `notes`. */
json_t *entries_list(const Class *class, Error *error);

#endif
