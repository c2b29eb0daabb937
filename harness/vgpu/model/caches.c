#include "vgpu/model/caches.h"

#include <math.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/profile.h"

static const double L1_AND_SHARED_BYTES = 256 << 10;

bool model_is_cached(const Grid *grid, const Allocation *allocation) {
    const Cached *cached = &counters_of(grid)->cached;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED && cached->allocations[i]; i++)
        if (cached->allocations[i] == allocation)
            return true;
    return false;
}

Cached model_left_in_cache(const Grid *grid) {
    const AllocationTraffic *used = counters_of(grid)->allocations;
    double bytes = 0;
    bool is_whole = true;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++) {
        bytes += used[i].size;
        is_whole &= used[i].loaded + used[i].stored >= used[i].size / 2;
    }
    bool fits = is_whole && model_l2_misses(bytes) == 0;
    Cached cached = {0};
    for (size_t i = 0; fits && i < ALLOCATIONS_COUNTED; i++)
        cached.allocations[i] = used[i].allocation;
    return cached;
}

double model_miss_seconds(const AllocationTraffic *traffic, const Grid *grid) {
    const Allocation *allocation = traffic->allocation;
    uint64_t sectors = (allocation->size + DEVICE_SECTOR_BYTES - 1) / DEVICE_SECTOR_BYTES;
    double waiting = 1; /* the share of such loads that go past L1 */
    if (sectors * DEVICE_SMS < dim3_volume(grid->blocks))
        waiting = (double)(sectors * DEVICE_SMS) / (double)dim3_volume(grid->blocks);
    double stretch = (double)(traffic->loads_end - traffic->loads_start);
    if (stretch > 0 && stretch <= L1_AND_SHARED_BYTES && traffic->loaded >= 2 * stretch)
        waiting = MIN_OF(waiting, stretch * DEVICE_SMS / (traffic->loaded * sample_scale(grid)));
    return waiting *
           (model_is_cached(grid, allocation) ? profile.l2_latency : profile.dram_latency);
}

double model_distinct_bytes(const AllocationTraffic *traffic) {
    return MIN_OF(traffic->loaded, traffic->size) + MIN_OF(traffic->stored, traffic->size);
}

double model_l1_misses(double bytes, double shared_bytes) {
    return MAX_OF(1 - (L1_AND_SHARED_BYTES - shared_bytes) / MAX_OF(bytes, 1), 0);
}

double model_l2_misses(double bytes) {
    return MIN_OF(MAX_OF(2 * (bytes / profile.l2_kept_bytes - 1), 0), 1);
}

double model_blocks_on_an_sm(Grid *grid) {
    return MIN_OF(
        exec_resident_blocks(grid->kernel, dim3_volume(grid->threads), grid->dynamic_shared),
        (double)dim3_volume(grid->blocks) / DEVICE_SMS);
}

double model_revisit_misses(Grid *grid) {
    double warps =
        DEVICE_SMS * model_blocks_on_an_sm(grid) * (double)dim3_volume(grid->threads) / WARP_SIZE;
    double bytes = 0;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++) {
        const AllocationTraffic *own = &counters_of(grid)->allocations[i];
        double lines = own->lines_again / MAX_OF(own->loaded_again + own->stored_again, 1);
        bytes += MIN_OF(warps * lines * DEVICE_LINE_BYTES, own->size);
    }
    return model_l2_misses(bytes);
}

/* Which blocks share an SM is not known, so they are taken to be drawn at random. */
double model_unshared_loads(const AllocationTraffic *traffic, Grid *grid) {
    double together = model_blocks_on_an_sm(grid);
    if (together <= 1 || traffic->loaded <= traffic->size)
        return 1;
    double chance = MIN_OF(traffic->loaded / traffic->size / (double)dim3_volume(grid->blocks), 1);
    return (1 - pow(1 - chance, together)) / (together * chance);
}
