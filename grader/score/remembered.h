/* On the virtual GPU a file always gets the same record, so one that has not changed need not be
 * built and run again. */
#ifndef SCORE_REMEMBERED_H
#define SCORE_REMEMBERED_H

#include "score/grade.h"

/* As grade_source. */
json_t *grade_or_remember(const Grading *grading, const Lab *lab, const Source *source);
/* The same for a skeleton or a solution: one that cannot be read needs review. */
json_t *grade_course_file(const Grading *grading, const Lab *lab, const char *path);

#endif
