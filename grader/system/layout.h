/* Where the grader's own files are. All follows from the path of the running executable, so a
 * built tree can be moved. */
#ifndef SYSTEM_LAYOUT_H
#define SYSTEM_LAYOUT_H

#include "system/files.h"

#define LAYOUT_COURSE_VARIABLE "CUDA_LABS_COURSE"

typedef struct {
    Path build;     /* holds bin/grader */
    Path libraries; /* what is linked with submissions */
    Path root;      /* holds harness/include and demo */
    Path course;    /* holds labs, solutions and handouts: the root, unless the variable is set */
} Layout;

bool layout_find(Layout *layout, Error *error);

#endif
