/* What stays in the L2 between launches, and how much of a working set a cache lets go. */
#ifndef VGPU_MODEL_CACHES_H
#define VGPU_MODEL_CACHES_H

#include "vgpu/model/counts.h"

/* For the next launch to find there. */
Cached model_left_in_cache(const Grid *grid);
bool model_is_cached(const Grid *grid, const Allocation *allocation);

/* The share of accesses that miss, when `bytes` are gone over again and again: by one SM in its
 * L1, or by all of them in the L2. */
double model_l1_misses(double bytes, double shared_bytes);
double model_l2_misses(double bytes);

/* The wait for a sector that a block has not used before. A small table's is short on average,
 * since an SM fetches each sector once for all the blocks that it runs. A table is a small
 * allocation, or a small stretch of one that the blocks so far have loaded twice over. */
double model_miss_seconds(const AllocationTraffic *traffic, const Grid *grid);

/* What is asked for again comes from a cache, and uses none of the memory's bandwidth. */
double model_distinct_bytes(const AllocationTraffic *traffic);

/* How many blocks use one L1 at a time, on average. */
double model_blocks_on_an_sm(Grid *grid);

/* The share of a warp's returns to its own sectors that find them gone from L2. Each line that a
 * resident warp is part of the way through takes a whole line there. */
double model_revisit_misses(Grid *grid);

/* The share of its blocks' loads that reach L2. The rest find that a block on the same SM has
 * brought the sector in. */
double model_unshared_loads(const AllocationTraffic *traffic, Grid *grid);

#endif
