/* Finds the course that a command is about: the nearest folder above with a manifest, or the course
 * that a workspace or a results folder was made from, to which such a folder keeps a link.
 *
 * A course's checks run outside the sandbox, and a student's upload can look like a course. So, as
 * with git's safe.directory, a course is used only once its user trusts it. Running `init`,
 * `verify`, `release` or `new-lab` in it gives that trust, which is recorded in the user's home.
 *
 * The link is .grader/course.json in a workspace, and store/course.json in a results folder. Trust
 * is a file in $XDG_STATE_HOME/cuda-labs/courses. Each of these holds `format` and `folder`. */
#ifndef COURSE_DISCOVERY_H
#define COURSE_DISCOVERY_H

#include "system/layout.h"

typedef enum {
    LINK_FROM_WORKSPACE,
    LINK_FROM_RESULTS
} CourseLink;

/* Sets the layout's course from the current folder, unless the environment has. If there is none
 * there, it looks around `operand`, which may be null. False if the course is gone or not
 * trusted. */
bool discovery_find(Layout *layout, bool gives_trust, const char *operand, Error *error);
/* These let later commands use the layout's course, and find it from `folder`. They do nothing for
 * a course without a manifest, such as the stock one. */
bool discovery_trust(const Layout *layout, Error *error);
bool discovery_link(const Layout *layout, CourseLink link, const char *folder, Error *error);

#endif
