/* Where the grader's own files are. All follows from the path of the running executable, so a
 * built or installed tree can be moved. */
#ifndef SYSTEM_LAYOUT_H
#define SYSTEM_LAYOUT_H

#include "system/files.h"

#define LAYOUT_COURSE_VARIABLE "CUDA_LABS_COURSE"
#define LAYOUT_INSTALLED_ROOT "share/cuda-labs"
/* In `libraries`: what a tarball brings along, in place of the system's. */
#define LAYOUT_BUNDLED "bundled"
/* What tells a results folder from any other. */
#define LAYOUT_LEDGER LAYOUT_STORE "/ledger.json"
#define LAYOUT_STORE "store"
/* What marks a workspace. */
#define LAYOUT_WORKSPACE_STATE ".grader"

typedef struct {
    Path build;     /* holds bin/grader: a build folder, or an installation's prefix */
    Path libraries; /* what is linked with submissions */
    Path root;      /* the checkout, or its installed copy */
    Path course;    /* holds labs, solutions and handouts: the root, unless the variable is set */
} Layout;

bool layout_find(Layout *layout, Error *error);
/* The libraries for that major version of CUDA, whose structs differ from any other's. False if
 * this grader has none for it. */
bool layout_find_libraries(const Layout *layout, unsigned toolkit_major, Path *libraries);

#endif
