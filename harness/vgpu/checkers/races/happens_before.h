/* Happens-before: which earlier accesses are ordered before the one that is being made.
 *
 * Logical time. Only one thing runs at a time, so one counter, the tick, serves every thread. It
 * advances whenever another task, grid or block starts to run, and whenever threads synchronise.
 * The tick of an access therefore tells which task, grid and block made it. A tick and a thread
 * together are an epoch.
 *
 * Most of the order follows from the program's structure, and needs only a comparison of ticks:
 * streams and events, whole barriers and __syncwarp (happens_before.c). A whole barrier is one at
 * which all of a block's live threads wait. For example, a block's own access at a tick before its
 * latest whole barrier happens before all that the block does now.
 *
 * Vector clocks carry the rest: release and acquire patterns, barriers of only some of a block's
 * threads, and child launches (sync.c). An entry "thread T: tick n" means that all that T did
 * before tick n happens before whoever holds the clock. A kernel with none of these never makes a
 * clock.
 *
 * A tick has *settled* if it, and every tick before it, happens before the whole of the running
 * task. In a program with one stream, that is all that ran before the task. */
#ifndef VGPU_CHECKERS_RACES_HAPPENS_BEFORE_H
#define VGPU_CHECKERS_RACES_HAPPENS_BEFORE_H

#include "vgpu/checkers/races/vector_clock.h"
#include "vgpu/checkers/report.h"
#include "vgpu/exec/events.h"

enum {
    BLOCK_WARPS = DEVICE_BLOCK_THREADS / WARP_SIZE
};

/* The PTX ISA's scopes. There is one device, so `.gpu` and `.sys` are the same here. */
typedef enum {
    SCOPE_BLOCK,
    SCOPE_DEVICE,
    SCOPE_COUNT
} Scope;

/* The vector clocks of one thread, or those that all of a block's threads have in common. */
typedef struct {
    VectorClock *clock; /* what happens before the thread's next access */
    /* What its strong reads have found. Its next fence acquires this. */
    VectorClock *acquire_clock[SCOPE_COUNT];
    /* What its latest fence released: this clock, and its own accesses before the tick. Its strong
     * writes pass both on. */
    VectorClock *release_clock[SCOPE_COUNT];
    uint32_t release_tick[SCOPE_COUNT];
    uint32_t observed_at; /* the tick of its latest strong read whose value it used */
    uint64_t lock;        /* the address of the latest lock that it took */
} ThreadClocks;

typedef struct {
    uint32_t syncwarp; /* the tick of the latest __syncwarp of the whole warp */
    /* Null until a __syncwarp of only some lanes. What lane b did before the tick at [a][b] happens
     * before what lane a does now. */
    uint32_t (*lane_syncwarps)[WARP_SIZE];
    uint32_t shuffled;          /* the tick of its latest shuffle or vote, which orders nothing */
    uint32_t lanes_with_clocks; /* the others' ThreadClocks are empty */
    uint32_t unfenced_locks;    /* lanes that took a lock from another block, with no fence since */
    ThreadClocks *lanes;
} WarpSync;

typedef struct {
    uint32_t started; /* its first tick, which also names it */
    uint32_t resumed; /* all ticks from this on are its own */
    uint32_t barrier; /* of its latest whole barrier, or its start */
    bool uses_clocks;
    ThreadClocks all;    /* what its threads had at its latest whole barrier */
    VectorClock *common; /* what every thread is ordered after; null until needed */
    ThreadClocks arrived[BLOCK_BARRIERS]; /* at each barrier that has a count */
    ClockTable releases; /* by address: what was released for this block's threads */
    WarpSync warps[BLOCK_WARPS];
} BlockSync;

/* A task, or a child grid within one. They are numbered in the order in which they began. */
typedef struct {
    uint32_t started;      /* its first tick */
    uint32_t root, parent; /* the numbers of its task's Work, and of its parent grid's */
    uint32_t depth;
    uint32_t stream, position;
    const char *what; /* null for a kernel */
    Origin origin;
    const Function *kernel;
    Dim3 blocks, threads;
    ChildKind kind;
    uint64_t child_stream;
    bool uses_events;
} Work;

/* From its tick until the next span's, one block of one Work ran. */
typedef struct {
    uint32_t tick, work;
    uint32_t started; /* the block's; 0 outside a kernel */
    uint64_t block;
} Span;

typedef struct {
    uint32_t position, tick;
} TaskStart;

typedef ARRAY_OF(TaskStart) TaskStarts;

/* Zero it, then set `report`. */
typedef struct {
    Report *report;
    uint32_t tick;
    uint32_t settled;      /* every tick before this one has settled */
    uint32_t work_started; /* the first tick of the running Work */
    BlockSync *block;      /* null outside a kernel */

    ARRAY_OF(Work) works;
    ARRAY_OF(Span) spans;
    size_t recent_span;
    ARRAY_OF(TaskStarts) streams;
    StreamClock after; /* the running task's */

    ClockHeap heap;
    ClockTable releases; /* by address: what was released for the whole device */
    /* For each child grid of the task: what happens before its launch. */
    ARRAY_OF(VectorClock *) parents;
    VectorClock *inherited; /* what happens before the whole of the running grid */
    /* What grids have acquired from other grids and from the host. Only work that follows the
     * acquiring grid should get this, but all later work does. That can only hide a race. */
    VectorClock *cross_grid;
} HappensBefore;

/* The keys of a vector clock's rows. A block has a row for each warp, and one for its latest whole
 * barrier. Streams have rows too, which hold positions in place of ticks. */
static inline uint64_t clock_key_of_warp(uint32_t started, unsigned warp) {
    return (uint64_t)started << 6 | warp;
}

static inline uint64_t clock_key_of_barrier(uint32_t started) {
    return clock_key_of_warp(started, BLOCK_WARPS);
}

static inline uint64_t clock_key_of_stream(size_t stream) {
    return (uint64_t)1 << 40 | stream / CLOCK_ROW;
}

/* ---- happens_before.c */

uint32_t hb_advance(HappensBefore *hb);
void hb_begin_task(HappensBefore *hb, const Task *task);
/* `parent` is the Work of a child's parent. Returns the grid's own. */
uint32_t hb_begin_grid(HappensBefore *hb, const Grid *grid, uint32_t parent);
void hb_begin_block(HappensBefore *hb, BlockSync *block, uint64_t index);
void hb_resume_block(HappensBefore *hb, BlockSync *block, uint64_t index);
void hb_syncwarp(HappensBefore *hb, unsigned warp, uint32_t lanes);
void hb_free(HappensBefore *hb);

const Span *hb_span(HappensBefore *hb, uint32_t tick);
/* Whether all that was done at the tick is ordered before all of the running Work. */
bool hb_work_precedes(HappensBefore *hb, uint32_t tick);
/* Takes an access that `lanes` of `warp` made at `tick`, and returns the lanes whose access does
 * not happen before what `thread` of the running block does now. */
uint32_t hb_concurrent_lanes(HappensBefore *hb, uint32_t tick, unsigned warp, uint32_t lanes,
                             unsigned thread);

static inline bool hb_is_own_block(HappensBefore *hb, uint32_t tick) {
    const BlockSync *block = hb->block;
    return block && tick >= block->started &&
           (tick >= block->resumed || hb_span(hb, tick)->started == block->started);
}

/* ---- sync.c. `warp` is an index into the running block. */

/* The tick at which the thread last acted on a strong read, or waited for a thread that had. */
uint32_t sync_last_observation(const HappensBefore *hb, unsigned thread);
void sync_fence(HappensBefore *hb, unsigned warp, uint32_t lanes, uint32_t flags);

/* Lanes of one strong access that use one address. */
typedef struct {
    unsigned warp;
    uint32_t lanes;
    uint32_t writers;  /* a failed compare-and-swap only reads */
    uint32_t changers; /* the lanes that changed the value */
    uint64_t address;
    bool is_shared;
    bool has_block_scope; /* some access or fence in the kernel has block scope */
    uint32_t traits, flags;
} StrongAccess;

void sync_access(HappensBefore *hb, const StrongAccess *access);
/* The lanes have read what host code wrote at the tick. */
void sync_acquire_from_host(HappensBefore *hb, unsigned warp, uint32_t lanes, uint32_t tick);
/* The lanes meet at a __syncwarp, a shuffle or a vote. */
void sync_share_clocks(HappensBefore *hb, unsigned warp, uint32_t lanes);
void sync_whole_barrier(HappensBefore *hb);
/* These three are for a barrier that only some of the block's threads take part in. */
void sync_arrive(HappensBefore *hb, unsigned warp, uint32_t lanes, unsigned barrier);
void sync_depart(HappensBefore *hb, unsigned warp, uint32_t lanes, unsigned barrier);
void sync_end_barrier(HappensBefore *hb, unsigned barrier);
/* Returns an index into `parents`. */
size_t sync_launch(HappensBefore *hb, unsigned thread);
/* Empties the block's clocks, and keeps its arrays for the next block. */
void sync_end_block(HappensBefore *hb, BlockSync *block);
void sync_free_block(HappensBefore *hb, BlockSync *block);

#endif
