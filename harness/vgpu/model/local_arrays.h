/* An array that is indexed at run time cannot live in registers. It lies in device memory, with the
 * same word of a warp's 32 copies side by side. Loads are cached, and stores go through to L2. */
#ifndef VGPU_MODEL_LOCAL_ARRAYS_H
#define VGPU_MODEL_LOCAL_ARRAYS_H

#include "vgpu/model/counts.h"

/* Bytes and passes for the whole grid. */
typedef struct {
    double l2_loaded, l2_stored, dram, wavefronts;
} LocalLoad;

void local_arrays_add(LocalArrays *arrays, const Access *access);
LocalLoad local_arrays_load(const LocalArrays *arrays, Grid *grid);

#endif
