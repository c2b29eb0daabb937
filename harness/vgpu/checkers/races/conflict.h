/* Two accesses to the same bytes, one of them a write, that nothing orders. */
#ifndef VGPU_CHECKERS_RACES_CONFLICT_H
#define VGPU_CHECKERS_RACES_CONFLICT_H

#include "vgpu/checkers/races/shadow.h"
#include "vgpu/checkers/races/sites.h"

/* What is wrong if two accesses have no order. In the last four both accesses are strong, and yet
 * they give wrong answers. */
typedef enum {
    HAZARD_NONE,
    HAZARD_DATA_RACE,
    HAZARD_SCOPE,         /* two atomics, one of which holds only within its block */
    HAZARD_LOST_UPDATE,   /* both load, compute and then write */
    HAZARD_LOCKSTEP,      /* lanes of a warp pass values through `volatile` */
    HAZARD_VOLATILE_DATA, /* threads of different warps do the same */
} Hazard;

typedef struct {
    Record record;
    uint32_t traits;
    unsigned thread;
} Side;

typedef struct {
    Side earlier, current;
    Hazard hazard;
    bool is_shared, is_same_grid, is_same_block;
    bool is_cooperative;     /* the current access is of a grid that has a barrier of its own */
    bool lacks_only_acquire; /* a lock orders them, but no fence followed its taking */
} Conflict;

#endif
