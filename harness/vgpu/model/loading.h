/* Which source line of a grid loads the most, for rules about reuse to point at. */
#ifndef VGPU_MODEL_LOADING_H
#define VGPU_MODEL_LOADING_H

#include "vgpu/exec/machine.h"

typedef struct {
    Location location; /* 0 if nothing was loaded */
    double bytes;      /* as though every lane took part */
} LoadingLine;

/* Of the grid which ran last: from global memory, or from that and shared memory together. */
LoadingLine model_most_loading(const Grid *grid, bool with_shared);

#endif
