/* Counts what a grid asks of the memory system, as a profiler's hardware counters would.
 *
 * Each warp's access is turned into 32-byte sectors of global memory, or wavefronts of shared
 * memory (patterns.h). Each block has a small direct-mapped cache that stands for its share of L1,
 * and only the sectors that miss it count as traffic. Each warp also sums the time that it stalls
 * on loads. kernel_time.c makes a time of these counts.
 *
 * Invariant: traffic is multiplied by its warp's `weight`, so a sample stands for the whole grid.
 */
#include "vgpu/model/counters.h"

#include <stddef.h>
#include <string.h>

#include "support/random.h"
#include "vgpu/model/atomics.h"
#include "vgpu/model/caches.h"
#include "vgpu/model/copy_groups.h"
#include "vgpu/model/instruction_costs.h"
#include "vgpu/model/joining.h"
#include "vgpu/model/local_arrays.h"
#include "vgpu/model/merging.h"
#include "vgpu/model/patterns.h"
#include "vgpu/model/profile.h"

enum {
    CONSTANT_CYCLES = 2, /* for each address */
    L1_SECTORS = 1024,   /* one block's share of its SM's cache */
};

typedef struct {
    const Instruction *last_load;
    bool is_waiting; /* for a load that missed the cache */
    bool has_accessed;
    uint32_t stored;
    StoreHistory stores;
    CopyGroups copies;
    unsigned last_launcher; /* 1 + its lane */
    double waited, launching, merged_away;
} WarpState;

typedef struct {
    uint64_t generation; /* part of each tag, so that a new block finds the cache empty */
    uint64_t tags[L1_SECTORS];
    uint8_t fetchers[L1_SECTORS]; /* the warp that brought each in */
    WarpState warps[DEVICE_BLOCK_THREADS / WARP_SIZE];
} BlockState;

typedef struct {
    Observer observer;
    const Cached *cached;
} Counter;

static void on_grid_begins(Observer *self, Grid *grid) {
    grid->counters = alloc_zeroed(1, sizeof(Counters));
    grid->counters->cached = *((Counter *)self)->cached;
    grid->counters->slot = self->slot;
}

/* on_block_begins has made it. */
static BlockState *state_of(Block *block) {
    return block->states.items[counters_of(block->grid)->slot];
}

static WarpState *warp_state_of(const Warp *warp) {
    return &state_of(warp->block)->warps[warp->first_thread / WARP_SIZE];
}

static void on_block_begins(Observer *self, Block *block) {
    BlockState *state = observer_state(&block->states, self->slot, sizeof *state);
    state->generation += (uint64_t)1 << 48;
    memset(state->warps, 0, block->warp_count * sizeof(WarpState));
}

OUT_OF_LINE static void add_waste(Counters *counters, const Access *access, unsigned taken,
                                  unsigned needed) {
    /* Hardware lays texels out so that neighbours in any direction are near. */
    if (instruction_uses_texture(access->instruction))
        return;
    Location location = warp_location(access->warp, access->instruction);
    bool is_shared = access->space == SPACE_SHARED;
    for (Waste *waste = counters->wastes; waste < counters->wastes + WASTES_COUNTED; waste++) {
        if (waste->taken == 0 || (waste->location == location && waste->is_shared == is_shared)) {
            *waste = (Waste){location, is_shared, waste->is_store || access->kind != ACCESS_LOAD,
                             waste->taken + taken * access->warp->weight,
                             waste->needed + needed * access->warp->weight};
            return;
        }
    }
}

static inline void note_waste(Counters *counters, const Access *access, unsigned taken,
                              unsigned unit) {
    if (taken <= 2)
        return;
    unsigned needed = (count_lanes(access->lanes) * access->size + unit - 1) / unit;
    if (taken > 2 * needed)
        add_waste(counters, access, taken, needed);
}

/* Loads that are on their way together cost one wait. */
static inline void note_wait(Counters *counters, WarpState *state, const Access *access,
                             double miss_seconds) {
    size_t slot = (uintptr_t)access->instruction / sizeof(Instruction);
    LoadChains *chains = &counters->recent_loads[slot % COUNT_OF(counters->recent_loads)];
    chains_recall(chains, state->last_load, access->instruction);
    state->is_waiting &= chains->overlaps;
    if (!state->is_waiting && (miss_seconds > 0 || !chains->overlaps)) {
        double hidden = miss_seconds > 0 ? chains->slack * profile.cycle : 0;
        state->waited += access->warp->weight *
                         MAX_OF(miss_seconds - hidden, profile.cached_load_cycles * profile.cycle);
    }
    state->is_waiting |= miss_seconds > 0;
    state->last_load = access->instruction;
}

/* How long the warp has run, times its weight. */
static double clock_of(const WarpState *state, const Warp *warp) {
    return state->waited + warp->work * profile.instruction_cycles * profile.cycle;
}

static void wait_for_copies(WarpState *state, const Warp *warp, unsigned groups_left) {
    state->waited += copy_groups_wait(&state->copies, groups_left, clock_of(state, warp));
}

static void on_copy_group(Observer *self, Warp *warp, const Instruction *step, uint32_t lanes) {
    (void)self;
    (void)lanes;
    WarpState *state = warp_state_of(warp);
    if (step->mode == MODE_COMMIT)
        copy_groups_commit(&state->copies);
    else
        wait_for_copies(state, warp, step->target);
}

/* The first of a merged group pays for all of it. */
OUT_OF_LINE static void count_as_wider(Counters *counters, const Access *access, uint32_t size) {
    if (access->offsets[0] % size != 0) {
        warp_state_of(access->warp)->merged_away += access->warp->weight;
        return;
    }
    Access wide = *access;
    wide.size = size;
    unsigned wavefronts = pattern_wavefronts(&wide);
    counters->traffic.merged_wavefronts += access->warp->weight * wavefronts;
    note_waste(counters, &wide, wavefronts, DEVICE_LINE_BYTES);
}

static inline void count_as_merged(Counters *counters, const Access *access, unsigned wavefronts) {
    uint32_t size = merged_size(access);
    if (size != access->size) {
        count_as_wider(counters, access, size);
        return;
    }
    counters->traffic.merged_wavefronts += access->warp->weight * wavefronts;
    note_waste(counters, access, wavefronts, DEVICE_LINE_BYTES);
}

static void count_shared(Counters *counters, const Access *access, double bytes) {
    Traffic *traffic = &counters->traffic;
    unsigned wavefronts = pattern_wavefronts(access);
    double weight = access->warp->weight;
    if (access->kind == ACCESS_ATOMIC) {
        traffic->shared_atomics += weight * count_lanes(access->lanes);
        AtomicCost cost = shared_atomic_cost(access, wavefronts);
        traffic->atomic_wavefronts += weight * cost.busy;
        warp_state_of(access->warp)->waited += weight * cost.waiting * profile.cycle;
        return;
    }
    /* A look at an mbarrier, which is taken to wait for all of the warp's copies. */
    if (access->kind == ACCESS_LOAD && (access->instruction->flags & FLAG_ASYNC)) {
        WarpState *state = warp_state_of(access->warp);
        copy_groups_commit(&state->copies);
        wait_for_copies(state, access->warp, 0);
    }
    traffic->shared_requests += weight;
    unsigned filled = (count_lanes(access->lanes) * access->size - 1) / DEVICE_LINE_BYTES + 1;
    traffic->wasted_wavefronts += wavefronts > filled ? weight * (wavefronts - filled) : 0;
    count_as_merged(counters, access, wavefronts);
    if (access->kind == ACCESS_LOAD) {
        traffic->shared_load_bytes += bytes;
        traffic->shared_load_wavefronts += weight * wavefronts;
    } else {
        traffic->shared_store_bytes += bytes;
        traffic->shared_store_wavefronts += weight * wavefronts;
    }
}

static AllocationTraffic *traffic_of(Counters *counters, const Allocation *allocation) {
    AllocationTraffic *entry = counters->allocations;
    while (entry->allocation && entry->allocation != allocation &&
           entry < counters->allocations + ALLOCATIONS_COUNTED - 1)
        entry++;
    /* The last entry takes all that do not fit. */
    if (entry->allocation != allocation)
        entry->size += (double)allocation->size;
    entry->allocation = allocation;
    return entry;
}

/* A made-up address for the allocation. The real one changes from run to run for host memory, and
 * the modelled time must not. */
static uint64_t start_of(const Allocation *allocation) {
    return (allocation->number % (1 << 15)) << 37;
}

typedef struct {
    unsigned missed, revisited; /* the sectors not there, and those that this warp had brought in */
} Fetch;

/* Brings the sectors into the block's cache. */
static Fetch fetch(BlockState *state, const Access *access, const uint64_t *sectors,
                   unsigned count) {
    uint8_t warp = (uint8_t)(access->warp->first_thread / WARP_SIZE);
    uint64_t first = start_of(access->allocation) >> SECTOR_BITS;
    uint64_t generation = state->generation;
    uint64_t page = UINT64_MAX, shift = 0;
    Fetch found = {0};
    for (unsigned i = 0; i < count; i++) {
        uint64_t sector = first + sectors[i];
        if (sector / L1_SECTORS != page) {
            page = sector / L1_SECTORS;
            shift = random_mix(page);
        }
        size_t at = (sector + shift) % L1_SECTORS;
        if (state->tags[at] == sector + generation) {
            found.revisited += state->fetchers[at] == warp;
            continue;
        }
        found.missed++;
        state->tags[at] = sector + generation;
        state->fetchers[at] = warp;
    }
    return found;
}

static void note_loaded(AllocationTraffic *own, const Access *access, const uint64_t *sectors,
                        unsigned count) {
    uint64_t lowest = sectors[0], highest = sectors[count - 1];
    for (unsigned i = 0; !access->is_dense && i < count; i++) {
        lowest = MIN_OF(lowest, sectors[i]);
        highest = MAX_OF(highest, sectors[i]);
    }
    uint64_t start = start_of(own->allocation) + (lowest << SECTOR_BITS);
    own->loads_start = own->loads_end > 0 ? MIN_OF(own->loads_start, start) : start;
    own->loads_end =
        MAX_OF(own->loads_end, start_of(own->allocation) + ((highest + 1) << SECTOR_BITS));
}

static void count_global_atomic(Counters *counters, const Access *access, unsigned sectors) {
    AtomicCost cost = global_atomic_cost(access, sectors);
    counters->traffic.global_wavefronts += access->warp->weight * cost.busy;
    if (cost.waiting > 0)
        note_wait(counters, warp_state_of(access->warp), access, cost.waiting * profile.cycle);
    contention_add(&counters->contention, access, start_of(access->allocation));
}

/* L1 has the banks of shared memory. */
static inline double wavefronts_in_l1(const Access *access, unsigned line_count) {
    if (access->is_dense || line_count == 1)
        return line_count;
    return MAX_OF(pattern_wavefronts(access), pattern_lookups(line_count));
}

/* One access to global memory, in the units that the memory system works in. */
typedef struct {
    const Access *access;
    WarpState *state;
    AllocationTraffic *own;
    double bytes;  /* that the lanes asked for, weighted */
    double wasted; /* sectors that those bytes do not fill, weighted */
    unsigned sectors;
    unsigned missed; /* the sectors that were not in the block's cache */
    unsigned sent;   /* the sectors that a store sends on to L2 */
} GlobalRequest;

static inline bool crosses_bus(const Access *access) {
    return access->allocation->kind == MEMORY_PINNED ||
           access->allocation->kind == MEMORY_REGISTERED;
}

/* For a load or an atomic. */
static inline void count_reading(Counters *counters, const GlobalRequest *request,
                                 const uint64_t *sectors) {
    const Access *access = request->access;
    Traffic *traffic = &counters->traffic;
    double weight = access->warp->weight;
    traffic->global_load_bytes += request->bytes;
    if (access->allocation->kind == MEMORY_HEAP)
        traffic->heap_load_bytes += request->bytes;
    if (crosses_bus(access))
        traffic->host_load_bytes += weight * request->missed * DEVICE_SECTOR_BYTES;
    else
        request->own->loaded += weight * request->missed * DEVICE_SECTOR_BYTES;
    note_loaded(request->own, access, sectors, request->sectors);
    if (access->kind != ACCESS_LOAD)
        return;

    traffic->global_load_sectors += weight * request->sectors;
    traffic->wasted_load_sectors += request->wasted;
    WarpState *state = request->state;
    double miss = request->missed ? model_miss_seconds(request->own, access->warp->block->grid) : 0;
    if (access->instruction->flags & FLAG_ASYNC)
        copy_groups_add(&state->copies, clock_of(state, access->warp) + weight * miss);
    else
        note_wait(counters, state, access, miss);
}

/* For a store or an atomic. */
static inline void count_writing(Traffic *traffic, const GlobalRequest *request) {
    const Access *access = request->access;
    double weight = access->warp->weight;
    traffic->global_store_bytes += request->bytes;
    if (access->allocation->is_static)
        traffic->variable_store_bytes += request->bytes;
    if (access->kind == ACCESS_STORE)
        traffic->global_store_sectors += weight * request->sectors;
    traffic->wasted_store_sectors += request->wasted;
    if (crosses_bus(access))
        traffic->host_store_bytes += weight * request->sent * DEVICE_SECTOR_BYTES;
    else
        request->own->stored += weight * request->sent * DEVICE_SECTOR_BYTES;
    traffic->partial_stores += weight * request->missed - request->bytes / DEVICE_SECTOR_BYTES;
    request->state->stored |= access->lanes;
}

OUT_OF_LINE static void count_global(Counters *counters, BlockState *block, const Access *access,
                                     double bytes) {
    WarpState *state = &block->warps[access->warp->first_thread / WARP_SIZE];
    double weight = access->warp->weight;
    uint64_t sectors[WARP_SIZE];
    unsigned count = pattern_pieces(access, access->lanes, SECTOR_BITS, sectors);
    unsigned line_count = pattern_lines(access);
    counters->traffic.global_wavefronts += weight * wavefronts_in_l1(access, line_count);
    note_waste(counters, access, count, DEVICE_SECTOR_BYTES);

    AllocationTraffic *own = traffic_of(counters, access->allocation);
    Fetch found = fetch(block, access, sectors, count);
    if (found.revisited) {
        if (access->kind == ACCESS_STORE)
            own->stored_again += weight * found.revisited;
        else
            own->loaded_again += weight * found.revisited;
        own->lines_again += weight * found.revisited * line_count;
    }

    uint64_t address = start_of(access->allocation) + (sectors[0] << SECTOR_BITS);
    bool is_joined = joins_last_store(&state->stores, access, address, count, line_count);
    GlobalRequest request = {.access = access,
                             .state = state,
                             .own = own,
                             .bytes = bytes,
                             .wasted = MAX_OF(weight * count - bytes / DEVICE_SECTOR_BYTES, 0.0),
                             .sectors = count,
                             .missed = found.missed,
                             .sent = is_joined ? found.missed : count};
    if (access->kind != ACCESS_STORE)
        count_reading(counters, &request, sectors);
    if (access->kind != ACCESS_LOAD)
        count_writing(&counters->traffic, &request);
    if (access->warp->block->grid->kernel->footprint->signals)
        block_dependences_add(&counters->dependences, access, start_of(access->allocation));
    if (access->kind == ACCESS_ATOMIC)
        count_global_atomic(counters, access, count);
}

/* The constant cache serves one address at a time. */
OUT_OF_LINE static void count_constant(Counters *counters, const Access *access, double bytes) {
    counters->traffic.constant_load_bytes += bytes;
    uint64_t words[WARP_SIZE];
    unsigned count = pattern_pieces(access, access->lanes, 2, words);
    if (count == 1 || access->offsets[0] % merged_size(access) != 0)
        return;
    counters->traffic.constant_cycles += access->warp->weight * count * CONSTANT_CYCLES;
    counters->constant_location = warp_location(access->warp, access->instruction);
}

static void on_access(Observer *self, const Access *access) {
    (void)self;
    Counters *counters = counters_of(access->warp->block->grid);
    double lanes = access->warp->weight * count_lanes(access->lanes);
    BlockState *block = state_of(access->warp->block);
    block->warps[access->warp->first_thread / WARP_SIZE].has_accessed = true;
    if (access->kind == ACCESS_ATOMIC)
        counters->traffic.atomics += lanes;
    if (access->space == SPACE_SHARED)
        count_shared(counters, access, lanes * access->size);
    else if (access->space == SPACE_CONST)
        count_constant(counters, access, lanes * access->size);
    else
        count_global(counters, block, access, lanes * access->size);
}

static void on_local_access(Observer *self, const Access *access) {
    (void)self;
    local_arrays_add(&counters_of(access->warp->block->grid)->local_arrays, access);
}

/* A warp waits for each launch, which its lanes can make together. */
static void on_child_launched(Observer *self, Grid *child, Warp *warp, unsigned lane) {
    (void)self;
    WarpState *state = warp_state_of(warp);
    bool is_together = state->last_launcher > 0 && lane >= state->last_launcher;
    state->launching += is_together ? profile.child_launch : profile.child_call;
    state->last_launcher = lane + 1;
    Counters *counters = counters_of(child->parent);
    counters->longest_launching = MAX_OF(counters->longest_launching, state->launching);
}

/* A match takes a turn for each different value that its lanes offer. */
static void on_lanes_meet(Observer *self, Warp *warp, uint32_t lanes) {
    (void)self;
    const Path *path = warp->paths;
    while (!(path->lanes & lanes))
        path++;
    const Instruction *match = &path->frame->function->code.items[path->at - 1];
    if (match->opcode != OP_MATCH || match->mode != MODE_ANY)
        return;
    uint32_t repeats = 0;
    FOR_EACH_LANE(lane, lanes)
        for (unsigned later = lane + 1; later < WARP_SIZE; later++)
            repeats |= (uint32_t)(warp->offered[later] == warp->offered[lane]) << later;
    double share = warp->weight * (count_lanes(lanes & ~repeats) - 1) / (WARP_SIZE - 1);
    InstructionCost least = class_cost(CLASS_MATCH), most = class_cost(CLASS_MATCH_DISTINCT);
    Counters *counters = counters_of(warp->block->grid);
    counters->traffic.match_cycles += share * (most.interval - least.interval);
    counters->match_location = warp_location(warp, match);
    warp_state_of(warp)->waited += share * (most.latency - least.latency) * profile.cycle;
}

static void on_barrier(Observer *self, Block *block) {
    (void)self;
    counters_of(block->grid)->traffic.barriers++;
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        warp_state_of(warp)->waited += warp->weight * profile.barrier_cycles * profile.cycle;
}

static Span slower(Span a, Span b) {
    double pace = profile.instruction_cycles;
    return span_seconds(a, pace) > span_seconds(b, pace) ? a : b;
}

/* A warp runs until it meets a barrier, so in a block that was abandoned some have not had their
 * turn. This is how far the block has come, as a share of how far its leading warp has. */
static double even_progress(const Block *block) {
    double leading = 0, done = 0, due = 0;
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        leading = MAX_OF(leading, warp->work);
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        done += warp->work;
        due += warp->live ? leading : warp->work;
    }
    return due > 0 ? done / due : 1;
}

static Span times(Span span, double factor) {
    return (Span){span.waits * factor, span.instructions * factor};
}

static void on_block_ends(Observer *self, Block *block) {
    (void)self;
    Counters *counters = counters_of(block->grid);
    double weight = block->grid->sample.is_taken ? block->grid->sample.weight : 1;
    Span slowest = {0};
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        const WarpState *state = warp_state_of(warp);
        Span own = {state->waited + weight * profile.block_latency,
                    warp->work - state->merged_away};
        slowest = slower(slowest, own);
        counters->traffic.merged_away += state->merged_away;
        counters->traffic.instructions += warp->work;
        counters->traffic.storing_threads += weight * count_lanes(state->stored);
        counters->traffic.idle_warps += weight * !state->has_accessed;
    }
    if (block->live_threads > 0)
        slowest = times(slowest, even_progress(block));
    counters->traffic.all_blocks.waits += slowest.waits;
    counters->traffic.all_blocks.instructions += slowest.instructions;
    counters->longest_block = slower(counters->longest_block, times(slowest, 1 / weight));
}

static void scale_traffic(Traffic *traffic, double scale, double memory_scale) {
    double counts[sizeof(Traffic) / sizeof(double)];
    memcpy(counts, traffic, sizeof counts);
    const size_t global_counts = offsetof(Traffic, shared_load_bytes) / sizeof(double);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        counts[i] *= i < global_counts ? memory_scale : scale;
    memcpy(traffic, counts, sizeof counts);
}

void counters_scale(Counters *counters, const Grid *grid) {
    const Sample *sample = &grid->sample;
    if (!sample->is_taken)
        return;
    scale_traffic(&counters->traffic, sample->scale, sample->memory_scale);
    counters->longest_block = times(counters->longest_block, sample->longest_block_scale);
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++) {
        AllocationTraffic *own = &counters->allocations[i];
        own->loaded *= sample->memory_scale;
        own->stored *= sample->memory_scale;
        own->loaded_again *= sample->memory_scale;
        own->stored_again *= sample->memory_scale;
        own->lines_again *= sample->memory_scale;
    }
    for (Waste *waste = counters->wastes; waste < counters->wastes + WASTES_COUNTED; waste++) {
        double scale = waste->is_shared ? sample->scale : sample->memory_scale;
        waste->taken *= scale;
        waste->needed *= scale;
    }
}

static void on_grid_ends(Observer *self, Grid *grid) {
    (void)self;
    counters_scale(counters_of(grid), grid);
}

Observer *counter_create(const Cached *cached) {
    Observer hooks = {.grid_begins = on_grid_begins,
                      .block_begins = on_block_begins,
                      .access = on_access,
                      .local_access = on_local_access,
                      .child_launched = on_child_launched,
                      .lanes_meet = on_lanes_meet,
                      .barrier = on_barrier,
                      .copy_group = on_copy_group,
                      .block_ends = on_block_ends,
                      .grid_ends = on_grid_ends};
    return alloc_copy(&(Counter){hooks, cached}, sizeof(Counter));
}
