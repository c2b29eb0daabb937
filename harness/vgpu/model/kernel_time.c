/* A grid needs several resources, each for some time, and the busiest one bounds it. Its warps also
 * wait for memory, which more resident blocks hide. The two times are blended, since neither hides
 * the other perfectly. */
#include "vgpu/model/kernel_time.h"

#include <math.h>
#include <stdlib.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/chains.h"
#include "vgpu/model/counters.h"
#include "vgpu/model/issue.h"
#include "vgpu/model/profile.h"

/* Between the sum (a power of 1) and the greater (a large power). */
static double blend(double a, double b, double power) {
    return pow(pow(a, power) + pow(b, power), 1 / power);
}

static const double RESOURCES_BLEND = 4;
static const double LATENCY_BLEND = 1.9;

/* What the host's last launch used, if that was little enough to stay in L2. */
static const Allocation *cached[ALLOCATIONS_COUNTED];

static bool is_cached(const Allocation *allocation) {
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
    /* Each half of the L2 keeps its own copy of what its SMs use. */
    bool fits = used && is_whole && 2 * bytes <= DEVICE_L2_BYTES;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++)
        cached[i] = fits ? used[i].allocation : NULL;
}

/* Memory that a grid fetches twice is taken to stay in L2, so only its size comes from DRAM. */
static double memory_seconds(const Counters *counters) {
    double dram = 0;
    double l2 = 0;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++) {
        const AllocationTraffic *own = &counters->allocations[i];
        if (!is_cached(own->allocation))
            dram += MIN_OF(own->loaded, own->size) + MIN_OF(own->stored, own->size);
        l2 += own->loaded / profile.l2_read_bandwidth + own->stored / profile.l2_write_bandwidth;
    }
    const Traffic *traffic = &counters->traffic;
    double bus = MAX_OF(
        MAX_OF(traffic->host_load_bytes, traffic->host_store_bytes) / profile.pinned_bandwidth,
        MIN_OF(traffic->host_load_bytes, traffic->host_store_bytes) / profile.both_ways_bandwidth);
    l2 += MAX_OF(traffic->partial_stores, 0) * profile.partial_store;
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
    double wavefronts = traffic->global_wavefronts + traffic->merged_wavefronts +
                        traffic->atomic_wavefronts + issue.shuffles;
    seconds[COST_MEMORY] = memory_seconds(counters);
    seconds[COST_ATOMICS] = contention_longest(&counters->contention, grid).seconds;
    seconds[COST_WAVEFRONTS] = wavefronts * profile.cycle / DEVICE_SMS;
    seconds[COST_ISSUE] = issue.cycles * profile.cycle / DEVICE_SMS;
    seconds[COST_LATENCY] =
        span_seconds(traffic->all_blocks, chains_pace(grid)) / resident_blocks(grid);
    seconds[COST_STARTS] = (double)dim3_volume(grid->blocks) * profile.block_start;
    seconds[COST_RELAY] =
        relay_legs(&counters->relay, grid) *
        (grid->kernel->footprint->fences ? profile.fenced_hand_over : profile.hand_over);
}

GridTime model_grid(Grid *grid) {
    const Counters *counters = counters_of(grid);
    double costs[COST_COUNT];
    model_costs(grid, costs);
    double blocks = (double)dim3_volume(grid->blocks);
    double resident = resident_blocks(grid);
    double memory = MAX_OF(costs[COST_MEMORY], costs[COST_ATOMICS]);
    double processors = blend(costs[COST_WAVEFRONTS], costs[COST_ISSUE], RESOURCES_BLEND);
    double unevenness = ceil(blocks / DEVICE_SMS) / (blocks / DEVICE_SMS);
    double latency = costs[COST_LATENCY];
    /* With barriers, a block's warps wait for memory together and then compute together. */
    if (counters->traffic.barriers > 0)
        latency += processors * DEVICE_SMS / resident;
    /* Here one block does all of a queue's work; on hardware they share it. */
    double longest = grid->kernel->footprint->draws_tickets
                         ? costs[COST_LATENCY] * resident / blocks
                         : span_seconds(counters->longest_block, chains_pace(grid));
    double least = MAX_OF(costs[COST_STARTS], costs[COST_RELAY]);

    double alone = blend(blend(memory, processors * unevenness, RESOURCES_BLEND),
                         MAX_OF(latency, longest), LATENCY_BLEND);
    double device = blend(blend(memory, processors, RESOURCES_BLEND), latency, LATENCY_BLEND);
    return (GridTime){MAX_OF(alone, least), MAX_OF(device, least)};
}

void model_add_child(FamilyTime *family, const Grid *child, GridTime time) {
    family->set_up = child->depth == 1 ? profile.first_child : 0;
    double seconds = profile.child_start + time.alone;
    if (child->kind == CHILD_TAIL) {
        family->tails += seconds;
        return;
    }
    family->device += time.device;
    family->launches += profile.child_launch;
    if (child->kind == CHILD_IN_STREAM) {
        size_t at = family->streams.count;
        while (at > 0 && family->streams.items[at - 1].stream != child->stream)
            at--;
        seconds += at > 0 ? profile.queued_child : 0;
        if (at == 0) {
            ARRAY_PUSH(family->streams, (StreamTime){child->stream, 0});
            at = family->streams.count;
        }
        family->streams.items[at - 1].seconds += seconds;
        seconds = family->streams.items[at - 1].seconds;
    }
    family->longest = MAX_OF(family->longest, seconds);
}

GridTime model_family(FamilyTime *family) {
    free(family->streams.items);
    double device = family->launches + family->device;
    double children = blend(device, family->longest, RESOURCES_BLEND);
    return (GridTime){family->parent.alone + family->set_up + children + family->tails,
                      family->parent.device + device + family->tails};
}
