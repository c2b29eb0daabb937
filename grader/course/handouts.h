/* The files under handouts/ that belong to a lab. */
#ifndef COURSE_HANDOUTS_H
#define COURSE_HANDOUTS_H

#include "course/lab.h"
#include "system/layout.h"

/* The course's own file of that name under handouts/, or else the stock one. */
Path handouts_find(const Layout *layout, const char *name);
/* Adds the names that `names` lacks: of the lab's handout, of what that shows or links to, and so
 * on. Other labs' handouts are left out, as is all that lies outside handouts/. */
bool handouts_of(const Layout *layout, const Lab *lab, Strings *names, Error *error);

#endif
