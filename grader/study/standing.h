/* Where a learner stands in the course: the state of each lab, and what to do next. */
#ifndef STUDY_STANDING_H
#define STUDY_STANDING_H

#include "study/workspace.h"

/* The first lab after `lab`, going round, that is not done; null if all the others are. */
const Lab *standing_next_lab(const Workspace *workspace, const Lab *lab);

/* A row for each lab. */
void standing_append_list(Text *text, const Workspace *workspace);
json_t *standing_list(const Workspace *workspace);
/* "next: ..." for that lab. */
void standing_append_next(Text *text, const Workspace *workspace, const Lab *lab);

#endif
