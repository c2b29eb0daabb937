#include "vgpu/model/caches.h"

#include "vgpu/model/counters.h"
#include "vgpu/model/profile.h"

static const double L1_AND_SHARED_BYTES = 256 << 10;

/* What the host's last launch used, if that was little enough to stay in L2. */
static const Allocation *cached[ALLOCATIONS_COUNTED];

bool model_is_cached(const Allocation *allocation) {
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++)
        if (cached[i] == allocation)
            return true;
    return false;
}

void model_leave_in_cache(Grid *grid) {
    const AllocationTraffic *used = grid ? counters_of(grid)->allocations : NULL;
    double bytes = 0;
    bool is_whole = true;
    for (size_t i = 0; used && i < ALLOCATIONS_COUNTED; i++) {
        bytes += used[i].size;
        is_whole &= used[i].loaded + used[i].stored >= used[i].size / 2;
    }
    bool fits = used && is_whole && model_l2_misses(bytes) == 0;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++)
        cached[i] = fits ? used[i].allocation : NULL;
}

double model_l1_misses(double bytes, double shared_bytes) {
    return MAX_OF(1 - (L1_AND_SHARED_BYTES - shared_bytes) / MAX_OF(bytes, 1), 0);
}

double model_l2_misses(double bytes) {
    return MIN_OF(MAX_OF(2 * (bytes / profile.l2_kept_bytes - 1), 0), 1);
}
