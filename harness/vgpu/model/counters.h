/* The observer that fills in each grid's Counters. */
#ifndef VGPU_MODEL_COUNTERS_H
#define VGPU_MODEL_COUNTERS_H

#include "vgpu/model/counts.h"

/* Each grid finds in L2 what `cached` then holds. */
Observer *counter_create(const Cached *cached);

/* Makes the counts stand for the whole grid, as `grid->sample` says. The counter does this itself
 * when the grid ends. */
void counters_scale(Counters *counters, const Grid *grid);

#endif
