/* Names the one thing that holds a launch up most. The tests go from the plainest cause to the most
 * general: its child grids, the shape of its launch, work that is serialised, data in slow memory,
 * and last the busiest resource. Each blame_ function that returns a bool says whether it applied.
 */
#include "vgpu/model/bound.h"

#include <inttypes.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/caches.h"
#include "vgpu/model/counts.h"
#include "vgpu/model/issue.h"
#include "vgpu/model/profile.h"

static const double GOOD_SHARE_OF_BANDWIDTH = 0.8;

static const Waste *worst_waste(const Counters *counters, bool is_shared) {
    const Waste *worst = NULL;
    for (const Waste *waste = counters->wastes; waste < counters->wastes + WASTES_COUNTED; waste++)
        if (waste->taken > 0 && waste->is_shared == is_shared &&
            (!worst || waste->taken > worst->taken))
            worst = waste;
    return worst;
}

static double bytes_asked(const Counters *counters) {
    return counters->traffic.global_load_bytes + counters->traffic.global_store_bytes;
}

static double bytes_over_bus(const Counters *counters) {
    return counters->traffic.host_load_bytes + counters->traffic.host_store_bytes;
}

static double distinct_bytes(const Counters *counters) {
    double bytes = 0;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++)
        bytes += model_distinct_bytes(&counters->allocations[i]);
    return MIN_OF(bytes, bytes_asked(counters));
}

/* How many times the grid asks for each byte, on average. */
static double repeats_of(const Counters *counters) {
    return bytes_asked(counters) / MAX_OF(distinct_bytes(counters) + bytes_over_bus(counters), 1);
}

static void blame_memory(Bound *bound, const Counters *counters, double share_of_bandwidth) {
    const Waste *waste = worst_waste(counters, false);
    double bytes = bytes_asked(counters);
    if (waste) {
        SET_FIELD(
            bound->what,
            "gets %.0f%% of the memory's bandwidth; this line moves %.0f sectors for each one "
            "it needs",
            100 * share_of_bandwidth, waste->taken / waste->needed);
        bound->help = "let neighbouring threads use neighbouring elements";
        bound->line = waste->location;
        bound->is_wasteful = true;
    } else if (repeats_of(counters) < 1.1) {
        SET_FIELD(bound->what, "moves its %.0f MB once, at %.0f%% of the memory's bandwidth",
                  bytes / 1e6, 100 * share_of_bandwidth);
        bound->help = share_of_bandwidth < GOOD_SHARE_OF_BANDWIDTH
                          ? "let each access move more: a whole word, or a `float4`"
                          : "this kernel can hardly go faster: can it be merged with other work on "
                            "the same data?";
    } else {
        SET_FIELD(bound->what, "is bound by memory: it loads and stores %.0f MB", bytes / 1e6);
        bound->help = "can it load each input once, and store each result once?";
    }
}

static void blame_wavefronts(Bound *bound, const Counters *counters, double share_of_bandwidth) {
    const Traffic *traffic = &counters->traffic;
    const Waste *waste = worst_waste(counters, true);
    double shared = traffic->merged_wavefronts + traffic->atomic_wavefronts;
    if (shared < traffic->global_wavefronts) {
        blame_memory(bound, counters, share_of_bandwidth);
    } else if (waste && waste->taken > shared / 2) {
        SET_FIELD(bound->what,
                  "is bound by shared memory; this line takes %.0f passes where one would do",
                  waste->taken / waste->needed);
        bound->help = "lanes that use different words of one bank take turns: give neighbouring "
                      "lanes neighbouring words, or pad the rows";
        bound->line = waste->location;
        bound->is_wasteful = true;
    } else {
        SET_FIELD(bound->what, "is bound by shared memory, with %.0f million passes through it",
                  shared / 1e6);
        bound->help = "keep a value in a register if its thread uses it twice, and let every lane "
                      "of a warp take part";
    }
}

static void blame_issue(Bound *bound, Grid *grid) {
    IssueLoad load = model_issue(grid);
    bool is_double = load.share_of_doubles > 0.3;
    bound->line = load.busiest;
    if (load.share_of_matches > 0.5) {
        SET_FIELD(bound->what, "is bound by this match, whose lanes offer many different values");
        bound->help = "a match takes a turn for each different value, so it pays only where most "
                      "lanes agree";
        return;
    }
    SET_FIELD(bound->what, "is bound by %sarithmetic: its warps run %.0f million instructions",
              is_double ? "double-precision " : "", counters_of(grid)->traffic.instructions / 1e6);
    if (is_double)
        bound->help =
            "one `double`, or a constant without its `f`, makes a whole expression double";
    else if (load.share_of_functions > 0.2)
        bound->help = "look for `pow`, roots, `/`, `%` and repeated work in the innermost loop";
    else
        bound->help = "look for work in the innermost loop that could be done once, or shared";
}

/* A histogram needs one for each byte, so only more than that are blamed. */
static bool makes_needless_atomics(const Traffic *traffic) {
    return traffic->shared_atomics > 2 * traffic->global_load_bytes;
}

static void blame_latency(Bound *bound, Grid *grid, double share_of_bandwidth) {
    uint64_t threads = dim3_volume(grid->threads);
    uint64_t blocks = MIN_OF(exec_resident_blocks(grid->kernel, threads, grid->dynamic_shared),
                             round_up(dim3_volume(grid->blocks), DEVICE_SMS) / DEVICE_SMS);
    SET_FIELD(bound->what,
              "mostly waits, with %" PRIu64 " of an SM's %d threads in use, and gets %.0f%% of the "
              "memory's bandwidth",
              blocks * threads, DEVICE_WARPS_PER_SM * WARP_SIZE, 100 * share_of_bandwidth);
    bool has_room = 2 * blocks * threads <= (uint64_t)DEVICE_WARPS_PER_SM * WARP_SIZE;
    bound->help =
        has_room ? "while one warp waits for memory, an SM runs others: use more threads, with "
                   "less work for each"
                 : "the SMs are full of threads, so let each load several elements before it waits "
                   "for any";
}

static bool blame_shape(Bound *bound, Grid *grid, Cost worst) {
    uint64_t blocks = dim3_volume(grid->blocks);
    uint64_t threads = dim3_volume(grid->threads);
    double idle_share = counters_of(grid)->traffic.idle_warps * WARP_SIZE /
                        ((double)blocks * (double)round_up(threads, WARP_SIZE));
    if (blocks < DEVICE_SMS * 3 / 4) {
        SET_FIELD(bound->what, "has %" PRIu64 " block%s: %" PRIu64 " of %d SMs are idle", blocks,
                  blocks == 1 ? "" : "s", DEVICE_SMS - blocks, DEVICE_SMS);
        bound->help = "a block runs on one SM: size the grid from the data";
    } else if (threads <= WARP_SIZE * 3 / 4) {
        SET_FIELD(bound->what,
                  "has a block size of %" PRIu64 ", so %" PRIu64 " of a warp's 32 lanes are idle",
                  threads, WARP_SIZE - threads);
        bound->help = "use a block of 128 or 256 threads";
    } else if (idle_share >= 0.5) {
        /* The sample gives the share too roughly to quote. */
        SET_FIELD(bound->what, "has warps with nothing to do: most of them touch no memory");
        bound->help = "idle warps still take up room on an SM: size the blocks and the grid "
                      "from the data";
    } else if (worst == COST_STARTS) {
        SET_FIELD(bound->what, "is bound by the rate at which its %" PRIu64 " blocks can start",
                  blocks);
        bound->help = "use larger blocks, or give each more to do";
    }
    bound->is_wasteful = bound->help != NULL;
    return bound->is_wasteful;
}

static void blame_children(Bound *bound, Grid *grid, GridTime own, GridTime with_children) {
    double seconds = with_children.alone - own.alone;
    bool are_queued = seconds > 1.5 * with_children.device;
    SET_FIELD(bound->what, "spends %.0f%% of its time on %zu child grids%s",
              100 * seconds / with_children.alone, grid->children.count,
              are_queued ? ", which leave most of the device idle" : "");
    if (counters_of(grid)->longest_launching > seconds / 2)
        bound->help =
            "a thread waits for each launch that it makes: let many threads launch one child each";
    else if (are_queued)
        bound->help =
            "children in one stream wait for each other, and one with few blocks uses few SMs";
    else if ((double)grid->children.count * profile.child_launch > seconds / 3)
        bound->help = "a small child costs more to launch than to do: launch fewer, larger ones";
    else
        bound->help =
            "the children's own work takes the time: look at their blocks and their accesses";
}

/* Work that takes turns: at a flag, at the constant cache, or at an address in L2. */
static bool blame_serialisation(Bound *bound, Grid *grid, Cost worst) {
    const Counters *counters = counters_of(grid);
    if (worst == COST_DEPENDENCES) {
        SET_FIELD(bound->what, "has %" PRIu64 " blocks that each wait here for the one before",
                  dim3_volume(grid->blocks));
        bound->help = "for a total, use `atomicAdd`; otherwise let each block store its own result "
                      "without waiting, and combine them in a second launch";
        bound->line = counters->dependences.location;
    } else if (worst == COST_CONSTANTS) {
        SET_FIELD(bound->what, "is bound by constant memory: lanes read different addresses here");
        bound->help = "constant memory serves one address at a time: let a warp's lanes read the "
                      "same one, or use shared memory";
        bound->line = counters->constant_location;
    } else if (worst == COST_ATOMICS) {
        SET_FIELD(bound->what,
                  "is bound by %.0f atomics on the same few addresses, which take turns",
                  contention_longest(&counters->contention, grid).turns);
        bound->help =
            "add up within each block first, so that it makes one atomic for many elements";
    }
    return bound->help != NULL;
}

/* Data that lies somewhere slower than it seems to. */
static bool blame_placement(Bound *bound, Grid *grid, Cost worst) {
    const Counters *counters = counters_of(grid);
    const LocalArrays *arrays = &counters->local_arrays;
    double local_bytes = sample_scale(grid) * (arrays->loaded + arrays->stored);
    if ((worst == COST_MEMORY || worst == COST_WAVEFRONTS) &&
        local_bytes > 2 * bytes_asked(counters)) {
        SET_FIELD(bound->what, "moves %.0f MB to and from its threads' own arrays",
                  local_bytes / 1e6);
        bound->help = "an array that is indexed at run time lies in device memory: use shared "
                      "memory, or a few registers";
        bound->line = arrays->location;
    } else if (worst == COST_MEMORY && bytes_over_bus(counters) > bytes_asked(counters) / 4) {
        SET_FIELD(bound->what,
                  "moves %.0f MB over the bus, by using the host's pinned memory directly",
                  bytes_over_bus(counters) / 1e6);
        bound->help = "the bus is far slower than the device: if data is used more than once, copy "
                      "it to the device first";
    }
    return bound->help != NULL;
}

static void blame_resource(Bound *bound, Grid *grid, Cost worst, double worst_seconds,
                           GridTime own) {
    const Counters *counters = counters_of(grid);
    double share = MIN_OF(distinct_bytes(counters) / own.alone / profile.dram_bandwidth, 1);
    bool leaves_memory_idle = worst == COST_MEMORY && share < GOOD_SHARE_OF_BANDWIDTH &&
                              !worst_waste(counters, false) && repeats_of(counters) < 1.1;
    bool waits = worst == COST_LATENCY || leaves_memory_idle || own.alone > 3 * worst_seconds;
    bool waits_for_repeats = worst == COST_LATENCY && repeats_of(counters) > 8;
    double shuffles = model_issue(grid).shuffles;
    if (waits && !waits_for_repeats) {
        blame_latency(bound, grid, share);
    } else if (worst == COST_MEMORY || waits_for_repeats) {
        blame_memory(bound, counters, share);
    } else if (makes_needless_atomics(&counters->traffic)) {
        SET_FIELD(bound->what, "makes %.0f million atomic updates in shared memory",
                  counters->traffic.shared_atomics / 1e6);
        bound->help = "let one thread gather each result in a register, and store it once";
    } else if (worst == COST_ISSUE) {
        blame_issue(bound, grid);
    } else if (shuffles * profile.cycle / DEVICE_SMS > worst_seconds / 2) {
        SET_FIELD(bound->what, "is bound by its %.0f million shuffles", shuffles / 1e6);
        bound->help = "an SM does one shuffle in a cycle: let each thread do more on its own "
                      "between shuffles";
    } else {
        blame_wavefronts(bound, counters, share);
    }
}

Bound bound_of(Grid *grid, GridTime own, GridTime with_children) {
    Bound bound = {0};
    if (with_children.alone > 2 * own.alone) {
        blame_children(&bound, grid, own, with_children);
        return bound;
    }
    double costs[COST_COUNT];
    model_costs(grid, costs);
    Cost worst = COST_MEMORY;
    for (Cost cost = COST_MEMORY; cost < COST_COUNT; cost++)
        if (costs[cost] > costs[worst])
            worst = cost;
    if (!blame_shape(&bound, grid, worst) && !blame_serialisation(&bound, grid, worst) &&
        !blame_placement(&bound, grid, worst))
        blame_resource(&bound, grid, worst, costs[worst], own);
    return bound;
}
