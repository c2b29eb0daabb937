/* What holds up one launch, in words and numbers. */
#ifndef VGPU_MODEL_BOUND_H
#define VGPU_MODEL_BOUND_H

#include "vgpu/model/kernel_time.h"

typedef struct {
    char what[240]; /* follows the kernel's name */
    const char *help;
    bool is_wasteful; /* by its shape or its pattern of access, whatever the work */
    Location line;    /* 0 if no line of the kernel is more to blame than its launch */
} Bound;

Bound bound_of(Grid *grid, GridTime own, GridTime with_children);

#endif
