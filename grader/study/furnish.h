/* Puts the course's files in a workspace, for `grader init` and `grader reset`. The workspace
 * remembers the digest of each file as it was handed out. A file is replaced only if it still
 * has that digest, so a newer course never overwrites a learner's work. */
#ifndef STUDY_FURNISH_H
#define STUDY_FURNISH_H

#include "study/workspace.h"
#include "system/layout.h"

typedef struct {
    size_t added, updated, kept;
    Strings outdated; /* files that both the learner and the course have changed */
} Furnished;

bool furnish_workspace(Workspace *workspace, const Layout *layout, Furnished *furnished,
                       Error *error);
/* Puts the lab's skeleton in place of its file. `backup` is left empty if there was no work. */
bool furnish_reset(Workspace *workspace, const Lab *lab, Path *backup, Error *error);

#endif
