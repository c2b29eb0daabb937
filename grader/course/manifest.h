/* The file that marks a folder as a course, and names the stock labs that it borrows. */
#ifndef COURSE_MANIFEST_H
#define COURSE_MANIFEST_H

#include "course/course.h"
#include "system/layout.h"

#define MANIFEST_FILE "cuda-labs.yaml"

bool manifest_is_in(const char *folder);
/* Loads the layout's course: its own labs and, if it has a manifest, those that it borrows. Free
 * the course whether or not this succeeds. */
bool manifest_load_course(Course *course, const Layout *layout, Error *error);

#endif
