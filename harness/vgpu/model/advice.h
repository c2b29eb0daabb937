/* Advice on speed. Each piece is given only where the model says that it matters. */
#ifndef VGPU_MODEL_ADVICE_H
#define VGPU_MODEL_ADVICE_H

#include "vgpu/model/kernel_time.h"

void advise_on_grid(Grid *grid, GridTime time);

typedef enum {
    OVERHEAD_ALLOCATIONS,
    OVERHEAD_WAITS,
    OVERHEAD_PAGEABLE_COPIES,
    OVERHEAD_FAULTS,
    OVERHEAD_BOUNCES,
} Overhead;

/* Time that need not have been spent at this place. */
void overhead_note(Overhead kind, Origin place, double seconds);
void overhead_forget(void);
void advise_on_overheads(double total_seconds);

#endif
