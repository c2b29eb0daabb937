/* ptxas merges a thread's neighbouring accesses to shared or constant memory into one wide access,
 * where it can see that they are aligned. PTX still has them apart, so their cost is worked out
 * here. */
#ifndef VGPU_MODEL_MERGING_H
#define VGPU_MODEL_MERGING_H

#include "vgpu/exec/events.h"

/* The bytes of the access that this one becomes a part of: its own size, if it stays alone. */
uint32_t merged_size(const Access *access);

#endif
