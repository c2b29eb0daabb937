/* A cache of records. On the virtual GPU the same file always gets the same record, so a file
 * that has not changed is not built or run again. */
#ifndef SCORE_REMEMBERED_H
#define SCORE_REMEMBERED_H

#include "score/grade.h"

/* As grade_source. */
json_t *grade_or_remember(const Grading *grading, const Lab *lab, const Source *source);
/* The same for the skeleton or the solution at `path`. If it cannot be read, its record has the
 * status `needs-review`. */
json_t *grade_course_file(const Grading *grading, const Lab *lab, const char *path);

#endif
