/* The happens-before order that follows from a program's structure: streams, child grids, whole
 * barriers and __syncwarp. happens_before.h defines the terms.
 *
 * A record in the shadow has only a tick. The list of spans, sorted by tick, gives back its task,
 * grid and block. The checker's one question, hb_concurrent_lanes, tries the structure first,
 * since that takes only a few comparisons of ticks, and then the vector clocks that sync.c has
 * built. */
#include "vgpu/checkers/races/happens_before.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Past this much, the releases of work that has finished are dropped. */
    CLOCK_BYTES_KEPT = 64 << 20,
};

uint32_t hb_advance(HappensBefore *hb) {
    if (hb->tick == UINT32_MAX - 1)
        report_too_large(hb->report, "checking more than 2^32 synchronisations for races",
                         (Origin){0});
    return ++hb->tick;
}

static void begin_work(HappensBefore *hb, Work work) {
    hb->work_started = hb_advance(hb);
    work.started = hb->work_started;
    ARRAY_PUSH(hb->works, work);
    ARRAY_PUSH(hb->spans, (Span){hb->tick, (uint32_t)hb->works.count - 1, 0, 0});
    hb->block = NULL;
    vclock_assign(&hb->heap, &hb->inherited, hb->cross_grid);
}

/* The first tick of a task that has run and is not ordered before this one. */
static uint32_t first_unordered_tick(const HappensBefore *hb, const Task *task) {
    uint32_t first = hb->tick;
    for (size_t stream = 0; stream < hb->streams.count; stream++) {
        const TaskStarts *starts = &hb->streams.items[stream];
        uint32_t finished = stream_clock_at(&task->after, stream);
        for (size_t i = starts->count; i > 0 && starts->items[i - 1].position > finished; i--)
            first = MIN_OF(first, starts->items[i - 1].tick);
    }
    return first;
}

static void forget_parents(HappensBefore *hb) {
    while (hb->parents.count > 0)
        vclock_clear(&hb->heap, &hb->parents.items[--hb->parents.count]);
}

void hb_begin_task(HappensBefore *hb, const Task *task) {
    begin_work(hb, (Work){.root = (uint32_t)hb->works.count,
                          .stream = task->stream,
                          .position = task->position,
                          .what = task->what,
                          .origin = task->origin});
    hb->settled = first_unordered_tick(hb, task);
    while (hb->streams.count <= task->stream)
        ARRAY_PUSH(hb->streams, (TaskStarts){0});
    ARRAY_PUSH(hb->streams.items[task->stream], (TaskStart){task->position, hb->tick});
    hb->after.count = 0;
    for (size_t i = 0; i < task->after.count; i++)
        ARRAY_PUSH(hb->after, task->after.items[i]);
    forget_parents(hb);
    if (hb->heap.bytes > CLOCK_BYTES_KEPT)
        vclock_table_forget(&hb->heap, &hb->releases, hb->settled);
}

uint32_t hb_begin_grid(HappensBefore *hb, const Grid *grid, uint32_t parent) {
    if (grid->parent) {
        hb->works.items[parent].uses_events = grid->parent->uses_events;
        begin_work(hb, (Work){.root = hb->works.items[parent].root,
                              .parent = parent,
                              .depth = grid->depth,
                              .kind = grid->kind,
                              .child_stream = grid->stream});
    }
    Work *work = &ARRAY_LAST(hb->works);
    work->kernel = grid->kernel;
    work->blocks = grid->blocks;
    work->threads = grid->threads;
    return (uint32_t)hb->works.count - 1;
}

void hb_begin_block(HappensBefore *hb, BlockSync *block, uint64_t index) {
    block->started = block->barrier = hb->tick + 1;
    hb_resume_block(hb, block, index);
}

void hb_resume_block(HappensBefore *hb, BlockSync *block, uint64_t index) {
    block->resumed = hb_advance(hb);
    ARRAY_PUSH(hb->spans, (Span){hb->tick, (uint32_t)hb->works.count - 1, block->started, index});
    hb->block = block;
}

/* Nothing is cleared between blocks: the ticks that an earlier block left are older than this
 * block's start, and so order nothing of its own. */
void hb_syncwarp(HappensBefore *hb, unsigned warp, uint32_t lanes) {
    WarpSync *own = &hb->block->warps[warp];
    uint32_t tick = hb_advance(hb);
    if (lanes == ALL_LANES) {
        own->syncwarp = tick;
        return;
    }
    if (!own->lane_syncwarps)
        own->lane_syncwarps = alloc_zeroed(WARP_SIZE, sizeof *own->lane_syncwarps);
    uint32_t row[WARP_SIZE] = {0};
    FOR_EACH_LANE(lane, lanes)
        FOR_ALL_LANES(other)
            row[other] = MAX_OF(row[other], own->lane_syncwarps[lane][other]);
    FOR_EACH_LANE(lane, lanes)
        row[lane] = tick;
    FOR_EACH_LANE(lane, lanes)
        memcpy(own->lane_syncwarps[lane], row, sizeof row);
}

void hb_free(HappensBefore *hb) {
    forget_parents(hb);
    vclock_clear(&hb->heap, &hb->inherited);
    vclock_clear(&hb->heap, &hb->cross_grid);
    vclock_table_forget(&hb->heap, &hb->releases, UINT32_MAX);
    for (size_t i = 0; i < hb->streams.count; i++)
        free(hb->streams.items[i].items);
    free(hb->streams.items);
    free(hb->parents.items);
    free(hb->after.items);
    free(hb->works.items);
    free(hb->spans.items);
}

/* ---- Questions. */

const Span *hb_span(HappensBefore *hb, uint32_t tick) {
    const Span *spans = hb->spans.items;
    size_t low = hb->recent_span;
    if (spans[low].tick <= tick && (low + 1 == hb->spans.count || tick < spans[low + 1].tick))
        return &spans[low];
    low = 0;
    for (size_t high = hb->spans.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (spans[middle].tick <= tick)
            low = middle;
        else
            high = middle;
    }
    hb->recent_span = low;
    return &spans[low];
}

/* Whether all of one grid happens before all of another. Both descend from one task's kernel, and
 * `earlier` ran first. What a parent did before a launch is in the child's vector clock, and is not
 * looked at here. */
static bool grids_are_ordered(const Work *works, const Work *earlier, const Work *later) {
    while (later->depth > earlier->depth) {
        if (&works[later->parent] == earlier)
            return later->kind == CHILD_TAIL;
        later = &works[later->parent];
    }
    while (earlier->depth > later->depth)
        earlier = &works[earlier->parent];
    while (earlier->parent != later->parent) {
        earlier = &works[earlier->parent];
        later = &works[later->parent];
    }
    if (later->kind == CHILD_TAIL || works[later->parent].uses_events)
        return true;
    bool are_in_streams = earlier->kind == CHILD_IN_STREAM && later->kind == CHILD_IN_STREAM;
    return are_in_streams && earlier->child_stream == later->child_stream;
}

bool hb_work_precedes(HappensBefore *hb, uint32_t tick) {
    if (tick < hb->settled)
        return true;
    if (tick >= hb->work_started)
        return !hb->block;
    const Work *works = hb->works.items;
    const Work *earlier = &works[hb_span(hb, tick)->work];
    const Work *current = &ARRAY_LAST(hb->works);
    if (earlier->root == current->root)
        return grids_are_ordered(works, earlier, current);
    const Work *task = &works[earlier->root];
    return task->position <= stream_clock_at(&hb->after, task->stream);
}

static uint32_t lanes_not_before(const uint32_t *row, uint32_t tick, uint32_t lanes) {
    uint32_t left = lanes;
    FOR_EACH_LANE(lane, lanes)
        if (tick < row[lane])
            left &= ~(1U << lane);
    return left;
}

/* The lanes whose access at `tick` the vector clock does not cover, by their barrier, their stream
 * or their own entries. */
static uint32_t lanes_not_covered(HappensBefore *hb, const VectorClock *clock, uint32_t tick,
                                  unsigned warp, uint32_t lanes) {
    if (!clock || !lanes)
        return lanes;
    const Span *span = hb_span(hb, tick);
    const uint32_t *row = vclock_row(clock, clock_key_of_barrier(span->started));
    if (row && tick < row[0])
        return 0;
    if (tick < hb->work_started) {
        const Work *task = &hb->works.items[hb->works.items[span->work].root];
        row = vclock_row(clock, clock_key_of_stream(task->stream));
        if (row && task->position <= row[task->stream % CLOCK_ROW])
            return 0;
    }
    row = vclock_row(clock, clock_key_of_warp(span->started, warp));
    return row ? lanes_not_before(row, tick, lanes) : lanes;
}

uint32_t hb_concurrent_lanes(HappensBefore *hb, uint32_t tick, unsigned warp, uint32_t lanes,
                             unsigned thread) {
    if (hb_work_precedes(hb, tick))
        return 0;
    const BlockSync *block = hb->block;
    if (!block)
        return lanes_not_covered(hb, hb->inherited, tick, warp, lanes);
    const WarpSync *own = &block->warps[thread / WARP_SIZE];
    unsigned lane = thread % WARP_SIZE;
    if (hb_is_own_block(hb, tick)) {
        bool is_own_warp = warp == thread / WARP_SIZE;
        if (tick < block->barrier || (is_own_warp && tick < own->syncwarp))
            return 0;
        if (is_own_warp)
            lanes &= ~(1U << lane);
        if (is_own_warp && own->lane_syncwarps)
            lanes = lanes_not_before(own->lane_syncwarps[lane], tick, lanes);
    }
    if (own->lanes_with_clocks >> lane & 1)
        lanes = lanes_not_covered(hb, own->lanes[lane].clock, tick, warp, lanes);
    lanes = lanes_not_covered(hb, block->all.clock, tick, warp, lanes);
    return lanes_not_covered(hb, hb->inherited, tick, warp, lanes);
}
