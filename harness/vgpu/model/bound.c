#include "vgpu/model/bound.h"

#include <inttypes.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/issue.h"
#include "vgpu/model/profile.h"

static const Waste *worst_waste(const Counters *counters, bool is_shared) {
    const Waste *worst = NULL;
    for (const Waste *waste = counters->wastes; waste < counters->wastes + WASTES_COUNTED; waste++)
        if (waste->taken > 0 && waste->is_shared == is_shared &&
            (!worst || waste->taken > worst->taken))
            worst = waste;
    return worst;
}

static void blame_memory(Bound *bound, const Counters *counters, double share_of_bandwidth) {
    const Waste *waste = worst_waste(counters, false);
    double bytes = counters->traffic.global_load_bytes + counters->traffic.global_store_bytes;
    if (waste) {
        SET_FIELD(
            bound->what,
            "gets %.0f%% of the memory's bandwidth; this line moves %.0f sectors for each one "
            "it needs",
            100 * share_of_bandwidth, waste->taken / waste->needed);
        bound->help = "let neighbouring threads use neighbouring elements";
        bound->line = waste->location;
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
        SET_FIELD(bound->what, "is bound by shared memory; this line takes %.0f passes for one",
                  waste->taken / waste->needed);
        bound->help = "lanes that use different words of one bank take turns";
        bound->line = waste->location;
    } else {
        SET_FIELD(bound->what, "is bound by shared memory, with %.0f million passes through it",
                  shared / 1e6);
        bound->help = "keep in a register what a thread uses twice, and fill the warps";
    }
}

static void blame_issue(Bound *bound, Grid *grid) {
    IssueLoad load = model_issue(grid);
    bool is_double = load.share_of_doubles > 0.3;
    SET_FIELD(bound->what, "is bound by %sarithmetic: its warps run %.0f million instructions",
              is_double ? "double-precision " : "", counters_of(grid)->traffic.instructions / 1e6);
    bound->help = is_double ? "one constant without its `f` makes a whole expression double"
                            : "look for `pow`, division and repeated work in the innermost loop";
    bound->line = load.busiest;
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
        has_room ? "other warps hide a warp's waits: use more threads, and give each less in a row"
                 : "the SMs are full of threads, so let each load several elements before it waits "
                   "for any";
}

static bool blame_shape(Bound *bound, Grid *grid, Cost worst) {
    uint64_t blocks = dim3_volume(grid->blocks);
    uint64_t threads = dim3_volume(grid->threads);
    if (blocks < DEVICE_SMS * 3 / 4) {
        SET_FIELD(bound->what, "has %" PRIu64 " block%s: %" PRIu64 " of %d SMs are idle", blocks,
                  blocks == 1 ? "" : "s", DEVICE_SMS - blocks, DEVICE_SMS);
        bound->help = "a block runs on one SM: size the grid from the data";
    } else if (threads <= WARP_SIZE * 3 / 4) {
        SET_FIELD(bound->what,
                  "has blocks of %" PRIu64 ": %" PRIu64 " of a warp's 32 lanes are idle", threads,
                  WARP_SIZE - threads);
        bound->help = "use a block of 128 or 256 threads";
    } else if (worst == COST_STARTS) {
        SET_FIELD(bound->what, "is bound by the rate at which its %" PRIu64 " blocks can start",
                  blocks);
        bound->help = "use larger blocks, or give each more to do";
    }
    return bound->help != NULL;
}

Bound bound_of(Grid *grid, GridTime own, GridTime with_children) {
    Bound bound = {0};
    if (with_children.alone > 2 * own.alone) {
        bool are_queued = with_children.alone - own.alone > 1.5 * with_children.device;
        SET_FIELD(bound.what, "spends %.0f%% of its time on %zu child grids%s",
                  100 * (1 - own.alone / with_children.alone), grid->children.count,
                  are_queued ? ", which leave most of the device idle" : "");
        bound.help = "children in one stream wait for each other, and a small one costs more to "
                     "launch than to do";
        return bound;
    }
    double costs[COST_COUNT];
    model_costs(grid, costs);
    Cost worst = COST_MEMORY;
    for (Cost cost = COST_MEMORY; cost < COST_COUNT; cost++)
        worst = costs[cost] > costs[worst] ? cost : worst;
    if (blame_shape(&bound, grid, worst))
        return bound;
    const Counters *counters = counters_of(grid);
    double bytes = counters->traffic.global_load_bytes + counters->traffic.global_store_bytes;
    double share = MIN_OF(bytes / own.alone / profile.dram_bandwidth, 1);
    bool leaves_memory_idle = worst == COST_MEMORY && share < 0.75 &&
                              !worst_waste(counters, false) &&
                              costs[COST_LATENCY] > costs[COST_MEMORY] / 2;
    if (worst == COST_RELAY) {
        SET_FIELD(bound.what, "has %" PRIu64 " blocks that each wait here for the one before",
                  dim3_volume(grid->blocks));
        bound.help = "let each block store its own result without waiting, and combine them in a "
                     "second launch";
        bound.line = counters->relay.location;
    } else if (worst == COST_ATOMICS) {
        SET_FIELD(bound.what,
                  "is bound by %.0f atomics on the same few addresses, which take turns",
                  contention_longest(&counters->contention, grid).turns);
        bound.help =
            "add up within each block first, and give a block enough to make that worth it";
    } else if (worst == COST_LATENCY || leaves_memory_idle || own.alone > 3 * costs[worst]) {
        blame_latency(&bound, grid, share);
    } else if (worst == COST_ISSUE) {
        blame_issue(&bound, grid);
    } else {
        (worst == COST_MEMORY ? blame_memory : blame_wavefronts)(&bound, counters, share);
    }
    return bound;
}
