/* How long a grid would take on the profile's device, from what was counted. */
#ifndef VGPU_MODEL_KERNEL_TIME_H
#define VGPU_MODEL_KERNEL_TIME_H

#include "vgpu/exec/machine.h"

typedef struct {
    double alone;  /* from its start to its end, with the device to itself */
    double device; /* how long it keeps others from the whole device; at most `alone` */
} GridTime;

/* How long the grid would take if only one thing held it up. */
typedef enum {
    COST_MEMORY,
    COST_ATOMICS,
    COST_WAVEFRONTS,
    COST_CONSTANTS,
    COST_ISSUE,
    COST_LATENCY,
    COST_STARTS,
    COST_DEPENDENCES,
    COST_COUNT,
} Cost;

/* Call this, and model_parent, as soon as the grid's own blocks have run. */
void model_costs(Grid *grid, double seconds[COST_COUNT]);

/* The seconds that a sampled grid will take, by what has been counted so far. */
double model_forecast(const Grid *grid);

typedef struct {
    uint64_t stream;
    GridTime time;
} StreamTime;

/* Adds up a grid's children, each with all its descendants, in the order in which they ran. */
typedef struct {
    GridTime parent, longest; /* the second is the slowest child, or stream of children */
    double set_up, device, tails;
    ARRAY_OF(StreamTime) streams;
} FamilyTime;

FamilyTime model_parent(Grid *grid);
void model_add_child(FamilyTime *family, const Grid *child, GridTime time);
/* The whole family's time; this frees what it holds. */
GridTime model_family(FamilyTime *family);

#endif
