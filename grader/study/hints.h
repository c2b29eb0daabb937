/* Chooses the hint that fits a record, and remembers how many of its stages have been seen. */
#ifndef STUDY_HINTS_H
#define STUDY_HINTS_H

#include "study/workspace.h"
#include "system/layout.h"

/* Appends the mistake that `record` has first, and one more stage of the hint for it. A `todo`
 * other than 0 asks for that TODO's instead. */
bool hints_reveal(Text *text, Workspace *workspace, const Layout *layout, const Lab *lab,
                  const json_t *record, unsigned todo, Error *error);

#endif
