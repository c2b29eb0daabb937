/* Where a learner stands, read from records: what to fix first, and what to do next. */
#ifndef STUDY_STANDING_H
#define STUDY_STANDING_H

#include "study/workspace.h"

/* Every part is correct; and the same with full marks. `record` may be null. */
bool standing_is_passed(const json_t *record);
bool standing_is_done(const json_t *record);
/* The first part that failed, or else is not correct, or else loses points; or null. */
const json_t *standing_open_part(const json_t *record);
/* The gravest finding of that part or of the whole file; null if there is none. */
const json_t *standing_first_finding(const json_t *record, const json_t *part);
/* If that finding is a wrong output, the part's warning that is its likely cause; or null. */
const json_t *standing_clue(const json_t *record, const json_t *part);
/* The first lab after `lab`, going round, that is not done; null if all the others are. */
const Lab *standing_next_lab(const Workspace *workspace, const Lab *lab);

/* A row for each lab. */
void standing_append_list(Text *text, const Workspace *workspace);
json_t *standing_list(const Workspace *workspace);
/* "next: ..." for that lab. */
void standing_append_next(Text *text, const Workspace *workspace, const Lab *lab);

#endif
