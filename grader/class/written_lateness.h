/* Whether a student's written answers came later than their code.
 *
 * The late penalty goes by the hand-in whose code counts, but written answers may be handed in
 * later, or with no code at all. The grader does not charge for them by itself, since a later file
 * may be a correction that was asked for, or only a note. If their lateness would cost more than
 * the code's, the record has no score until a person has set the written part's points. */
#ifndef CLASS_WRITTEN_LATENESS_H
#define CLASS_WRITTEN_LATENESS_H

#include "class/enrolments.h"

/* Gives the entry `written_arrival`, unless its written answers came with its code or carry no
 * points. That has `layout`, and where known `submitted` and `marked_late`. `best` is the one of
 * `submissions` that counts. */
void written_lateness_find(json_t *entry, const Enrolments *enrolments, const Enrolment *enrolment,
                           const Submissions *submissions, const Submission *best);
/* Notes late written answers in the record, and takes its score if a person must decide. Use it
 * after overrides_apply, and before the late penalty is taken off. */
void written_lateness_apply(const json_t *entry, const LabPolicy *lab, json_t *record);

#endif
