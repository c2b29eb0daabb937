/* Which earlier accesses are sure to have happened before the one that is being made.
 *
 * Only one thing runs at a time, and a counter, the tick, advances whenever that changes or threads
 * synchronise. So the tick at which an access was made tells which task, grid and block made it.
 * Where it is in doubt, the answer is "ordered": a miss is better than a false alarm. */
#ifndef VGPU_CHECKERS_ORDERING_H
#define VGPU_CHECKERS_ORDERING_H

#include "vgpu/exec/events.h"

/* What one block knows. Accesses from before these ticks are ordered before its own: */
typedef struct {
    uint32_t settled;                   /* anyone's */
    uint32_t barrier;                   /* this block's */
    uint32_t started;                   /* nothing before this is this block's */
    uint32_t resumed;                   /* everything from this on is */
    uint32_t met[DEVICE_BLOCK_THREADS]; /* those of lanes that have synchronised since */
} BlockOrder;

/* Who was running at some tick. */
typedef struct {
    const char *what; /* null for a kernel */
    Origin origin;
    const Function *kernel;
    Dim3 blocks, threads;
    uint64_t block;
    bool is_host, is_same_task, is_same_grid, is_same_block; /* as what is running now */
} Actor;

typedef struct {
    uint32_t tick;
    uint32_t settled;  /* for the running task: anything before this tick is ordered before it */
    BlockOrder *block; /* null outside a kernel */
} Now;

extern Now now;

/* Whether what `earlier_thread` did at `tick` comes before what `thread` does now. */
bool ordering_holds(uint32_t tick, uint32_t earlier_thread, uint32_t thread);
/* The running block has read a flag or used an atomic, and so sees all that was fenced. */
void ordering_acquire(void);
Actor ordering_actor(uint32_t tick);

#endif
