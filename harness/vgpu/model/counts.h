/* What a grid asked of memory, as counters.c counts it. Sampled blocks and iterations are scaled
 * up, so the counts stand for the whole grid. */
#ifndef VGPU_MODEL_COUNTS_H
#define VGPU_MODEL_COUNTS_H

#include "vgpu/exec/events.h"
#include "vgpu/model/block_dependences.h"
#include "vgpu/model/chains.h"
#include "vgpu/model/contention.h"
#include "vgpu/model/profile.h"

/* What a block's slowest warp does: seconds of waiting, and instructions. */
typedef struct {
    double waits, instructions;
} Span;

/* How long that takes with an SM to itself, at `pace` cycles an instruction. */
static inline double span_seconds(Span span, double pace) {
    return span.waits + span.instructions * pace * profile.cycle;
}

/* All doubles, so that they can be scaled alike. Sectors and wavefronts are as Nsight Compute
 * counts them; wasted ones are those that the accesses' bytes do not fill. */
typedef struct {
    /* These follow the accesses to global memory, and come first. */
    double global_load_bytes, global_store_bytes; /* that threads asked for */
    double heap_load_bytes, variable_store_bytes;
    double host_load_bytes, host_store_bytes; /* of pinned memory, over the bus */
    double global_load_sectors, global_store_sectors, wasted_load_sectors, wasted_store_sectors;
    double global_wavefronts; /* passes through L1 */
    /* Sectors that a block writes in part and never completes; it may be below 0. */
    double partial_stores;

    /* The rest follow the instructions. */
    double shared_load_bytes, shared_store_bytes, constant_load_bytes;
    double atomics, shared_atomics, shared_requests, storing_threads;
    double shared_load_wavefronts, shared_store_wavefronts, wasted_wavefronts;
    double merged_wavefronts; /* of shared loads and stores, once ptxas has merged them */
    double merged_away;       /* the requests that this saves */
    double atomic_wavefronts; /* in shared memory */
    double match_cycles;      /* for each value in a match after the first */
    double constant_cycles;   /* for loads whose lanes differ */
    double barriers, instructions;
    double idle_warps; /* that touch no memory */
    Span all_blocks;
} Traffic;

/* A source line whose accesses take more sectors or wavefronts than its bytes need. */
typedef struct {
    Location location;
    bool is_shared, is_store;
    double taken, needed;
} Waste;

enum {
    ALLOCATIONS_COUNTED = 16,
    WASTES_COUNTED = 16,
};

typedef struct {
    const Allocation *allocation;
    double size, loaded, stored; /* bytes to and from L2 */
    /* Sectors that a warp came back to, and the sum for each of the lines in that access. */
    double loaded_again, stored_again, lines_again;
    uint64_t loads_start, loads_end; /* the addresses between which all loads fell */
} AllocationTraffic;

/* What the host's last launch used, if that was little enough to stay in L2. */
typedef struct {
    const Allocation *allocations[ALLOCATIONS_COUNTED];
} Cached;

/* The use of local arrays, by the blocks that ran: see local_arrays.h. */
typedef struct {
    double loaded, stored;    /* bytes, in whole sectors */
    double wavefronts;        /* passes through L1 */
    uint64_t lowest, highest; /* the ends of what a thread uses */
    Location location;        /* of the heaviest access */
    double heaviest;
} LocalArrays;

typedef struct Counters {
    size_t slot;   /* of the observer that counts */
    Cached cached; /* when the grid began */
    Traffic traffic;
    Span longest_block;
    AllocationTraffic allocations[ALLOCATIONS_COUNTED];
    Waste wastes[WASTES_COUNTED];
    Contention contention;
    BlockDependences dependences;
    LocalArrays local_arrays;
    LoadChains recent_loads[64]; /* by a hash of the instruction */
    Location constant_location;  /* of a load whose lanes differ */
    Location match_location;
    double longest_launching; /* the seconds that one warp spends on launching children */
} Counters;

/* Complete once the grid has ended. */
static inline Counters *counters_of(const Grid *grid) {
    return grid->counters;
}

#endif
