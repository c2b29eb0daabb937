/* A learner's file beside the lab's skeleton, to tell which TODOs they have begun. */
#ifndef STUDY_TODOS_H
#define STUDY_TODOS_H

#include "intake/outline.h"
#include "study/workspace.h"

typedef struct {
    Outline skeleton, answer;
} Outlines;

Outlines todos_read(const Workspace *workspace, const Lab *lab);
void todos_free(Outlines *outlines);

/* The lab's part of that name; or null. */
const Part *todos_find_part(const Lab *lab, const char *name);
/* The name of the skeleton's function that the TODO is in; "" if it is in none. */
const char *todos_function(const Outlines *outlines, const Todo *todo);
/* Whether the learner has written nothing at that TODO. */
bool todos_is_untouched(const Outlines *outlines, const Todo *todo);
/* The same for all of a part's TODOs, and for the functions that they are in. */
bool todos_part_is_untouched(const Workspace *workspace, const Lab *lab, const char *name);

#endif
