/* A grid needs several resources, each for some time, and the busiest one bounds it. Its warps also
 * wait for memory, which more resident blocks hide. The two times are blended, since neither hides
 * the other perfectly.
 *
 * Child grids cost a set-up, a wait for each launch, and their own times, which overlap only across
 * streams. */
#include "vgpu/model/kernel_time.h"

#include <math.h>
#include <stdlib.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/caches.h"
#include "vgpu/model/chains.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/issue.h"
#include "vgpu/model/local_arrays.h"
#include "vgpu/model/profile.h"

/* The p-norm of two times: their sum for a power of 1, and nearly the greater for a large power. */
static double blend(double a, double b, double power) {
    return pow(pow(a, power) + pow(b, power), 1 / power);
}

static const double RESOURCES_BLEND = 4;
static const double LATENCY_BLEND = 1.9;
static const double L2_BLEND = 1.4;     /* of reading and writing */
static const double FAMILY_BLEND = 1.5; /* of the slowest stream of children and the others */

/* Memory comes from DRAM once, unless its line has left L2 when a warp comes back to it. */
static double memory_seconds(Grid *grid, LocalLoad local) {
    const Counters *counters = counters_of(grid);
    double partial_stores = MAX_OF(counters->traffic.partial_stores, 0);
    double gone = model_revisit_misses(grid);
    double dram = local.dram, loaded = local.l2_loaded, stored = local.l2_stored;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++) {
        const AllocationTraffic *own = &counters->allocations[i];
        if (!model_is_cached(grid, own->allocation))
            dram += model_distinct_bytes(own);
        dram += gone * own->loaded_again * DEVICE_SECTOR_BYTES;
        partial_stores += gone * own->stored_again;
        loaded += own->loaded * model_unshared_loads(own, grid);
        stored += own->stored;
    }
    double l2 =
        blend(loaded / profile.l2_read_bandwidth, stored / profile.l2_write_bandwidth, L2_BLEND);
    const Traffic *traffic = &counters->traffic;
    double bus = MAX_OF(
        MAX_OF(traffic->host_load_bytes, traffic->host_store_bytes) / profile.pinned_bandwidth,
        MIN_OF(traffic->host_load_bytes, traffic->host_store_bytes) / profile.both_ways_bandwidth);
    l2 += partial_stores * profile.partial_store;
    return MAX_OF(MAX_OF(dram / profile.dram_bandwidth, l2), bus);
}

static double resident_blocks(Grid *grid) {
    return (double)DEVICE_SMS *
           exec_resident_blocks(grid->kernel, dim3_volume(grid->threads), grid->dynamic_shared);
}

/* Each as if the work were spread evenly over all the SMs. L1 and shared memory are one unit. */
void model_costs(Grid *grid, double seconds[COST_COUNT]) {
    const Counters *counters = counters_of(grid);
    const Traffic *traffic = &counters->traffic;
    IssueLoad issue = model_issue(grid);
    LocalLoad local = local_arrays_load(&counters->local_arrays, grid);
    double wavefronts = traffic->global_wavefronts + traffic->merged_wavefronts +
                        traffic->atomic_wavefronts + issue.shuffles + local.wavefronts;
    seconds[COST_MEMORY] = memory_seconds(grid, local);
    seconds[COST_ATOMICS] = contention_longest(&counters->contention, grid).seconds;
    seconds[COST_WAVEFRONTS] = wavefronts * profile.cycle / DEVICE_SMS;
    seconds[COST_CONSTANTS] = traffic->constant_cycles * profile.cycle / DEVICE_SMS;
    seconds[COST_ISSUE] = issue.cycles * profile.cycle / DEVICE_SMS;
    seconds[COST_LATENCY] =
        span_seconds(traffic->all_blocks, chains_pace(grid)) / resident_blocks(grid);
    seconds[COST_STARTS] = (double)dim3_volume(grid->blocks) * profile.block_start;
    seconds[COST_DEPENDENCES] =
        block_dependences_path(&counters->dependences, grid) *
        (grid->kernel->footprint->fences ? profile.fenced_hand_over : profile.hand_over);
}

static GridTime model_grid(Grid *grid) {
    const Counters *counters = counters_of(grid);
    double costs[COST_COUNT];
    model_costs(grid, costs);
    double blocks = (double)dim3_volume(grid->blocks);
    double resident = resident_blocks(grid);
    double memory = MAX_OF(costs[COST_MEMORY], costs[COST_ATOMICS]);
    double processors = blend(MAX_OF(costs[COST_WAVEFRONTS], costs[COST_CONSTANTS]),
                              costs[COST_ISSUE], RESOURCES_BLEND);
    /* The busiest SM gets a whole number of blocks, which may be well above the average. */
    double unevenness = ceil(blocks / DEVICE_SMS) / (blocks / DEVICE_SMS);
    double latency = costs[COST_LATENCY];
    /* With barriers, a block's warps wait for memory together and then compute together. */
    if (counters->traffic.barriers > 0)
        latency += processors * DEVICE_SMS / resident;
    /* Here one block does all of a queue's work; on hardware they share it. */
    double longest = grid->kernel->footprint->draws_tickets
                         ? costs[COST_LATENCY] * resident / blocks
                         : span_seconds(counters->longest_block, chains_pace(grid));
    double least = MAX_OF(costs[COST_STARTS], costs[COST_DEPENDENCES]);

    double alone = blend(blend(memory, processors * unevenness, RESOURCES_BLEND),
                         MAX_OF(latency, longest), LATENCY_BLEND);
    double device = blend(blend(memory, processors, RESOURCES_BLEND), latency, LATENCY_BLEND);
    return (GridTime){MAX_OF(alone, least), MAX_OF(device, least)};
}

double model_forecast(const Grid *grid) {
    Counters counters = *counters_of(grid);
    Grid whole = *grid;
    whole.counters = &counters;
    counters_scale(&counters, &whole);
    return model_grid(&whole).alone;
}

FamilyTime model_parent(Grid *grid) {
    return (FamilyTime){.parent = model_grid(grid),
                        .longest = {.alone = counters_of(grid)->longest_launching}};
}

/* Gives the time of the child's stream so far. */
static GridTime queue_child(FamilyTime *family, uint64_t stream, GridTime own) {
    for (size_t i = family->streams.count; i > 0; i--) {
        StreamTime *queue = &family->streams.items[i - 1];
        if (queue->stream != stream)
            continue;
        queue->time.alone += profile.queued_child + own.alone;
        queue->time.device += own.device;
        return queue->time;
    }
    ARRAY_PUSH(family->streams, (StreamTime){stream, own});
    return own;
}

void model_add_child(FamilyTime *family, const Grid *child, GridTime time) {
    family->set_up = child->depth == 1 ? profile.first_child : 0;
    GridTime own = {.alone = profile.child_start + time.alone};
    if (child->kind == CHILD_TAIL) {
        family->tails += own.alone;
        return;
    }
    /* A child of one block works while the next is being launched. */
    own.device = dim3_volume(child->blocks) > 1 ? profile.wide_child + time.device
                                                : MAX_OF(profile.child_launch, time.device);
    own.device += child->kind == CHILD_IN_STREAM ? profile.stream_child : 0;
    family->device += own.device;
    if (child->kind == CHILD_IN_STREAM)
        own = queue_child(family, child->stream, own);
    if (own.alone > family->longest.alone)
        family->longest = own;
}

GridTime model_family(FamilyTime *family) {
    free(family->streams.items);
    double others = MAX_OF(family->device - family->longest.device, 0);
    double children = MAX_OF(blend(others, family->longest.alone, FAMILY_BLEND), family->device);
    return (GridTime){family->parent.alone + family->set_up + children + family->tails,
                      family->parent.device + family->device + family->tails};
}
