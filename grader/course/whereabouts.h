/* Which course a command is about: the one around it, or the one that its workspace or its
 * results folder was made from.
 *
 * A course's checks run outside the sandbox, and a student's upload can look like a course. So a
 * folder counts only once its user has adopted it, by running in it a command meant for that. */
#ifndef COURSE_WHEREABOUTS_H
#define COURSE_WHEREABOUTS_H

#include "system/layout.h"

typedef enum {
    TIE_WORKSPACE,
    TIE_RESULTS
} Tie;

/* Sets the layout's course from the current folder, unless the environment has. If there is none
 * there, it looks around `operand`, which may be null. False if it is gone or not adopted. */
bool whereabouts_find(Layout *layout, bool adopts, const char *operand, Error *error);
/* Lets later commands find the layout's course. These do nothing for one without a manifest. */
bool whereabouts_adopt(const Layout *layout, Error *error);
bool whereabouts_tie(const Layout *layout, Tie tie, const char *folder, Error *error);

#endif
