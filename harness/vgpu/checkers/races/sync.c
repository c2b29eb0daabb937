/* The part of happens-before that vector clocks carry. In the PTX ISA's terms:
 *
 * - A release pattern is a fence and then a strong write, or a write that is itself a release. The
 *   fence takes a snapshot of its thread's vector clock, and the write leaves that snapshot at its
 *   address. A read-modify-write joins it to the clock that is there, and a store replaces that.
 * - An acquire pattern is a strong read and then a fence, or a read that is itself an acquire. The
 *   read picks up the clock at its address, and the fence joins it to the thread's own.
 * - The two synchronise only if each one's scope includes the other's thread. So a release with
 *   block scope goes into the block's own table, and only one with device scope into the device's.
 *
 * For example, thread A runs `data = 1; __threadfence(); atomicExch(&flag, 1);`. The clock at
 * `flag` then holds A's epoch. Once thread B has read `flag` and fenced, B's clock covers the store
 * to `data`, and B may read it.
 *
 * Two fences alone order nothing here. The ISA does put __threadfence() calls in some order while
 * the program runs, but another run may have the opposite one.
 *
 * Practice goes further than the ISA in ways that idioms.c lists, and that are marked below. */
#include <stdlib.h>

#include "vgpu/checkers/races/happens_before.h"
#include "vgpu/checkers/races/idioms.h"

enum {
    MOST_CLOCK_BYTES = 1 << 30
};

static const ThreadClocks NO_CLOCKS;

static const ThreadClocks *clocks_of(const HappensBefore *hb, unsigned warp, unsigned lane) {
    const WarpSync *own = &hb->block->warps[warp];
    return own->lanes_with_clocks >> lane & 1 ? &own->lanes[lane] : &NO_CLOCKS;
}

/* The warp's array of ThreadClocks, for a caller that will change those of `lanes`. */
static ThreadClocks *clocks_to_update(HappensBefore *hb, unsigned warp, uint32_t lanes) {
    WarpSync *own = &hb->block->warps[warp];
    if (!own->lanes)
        own->lanes = alloc_zeroed(WARP_SIZE, sizeof(ThreadClocks));
    own->lanes_with_clocks |= lanes;
    hb->block->uses_clocks = true;
    return own->lanes;
}

static void forget(HappensBefore *hb, ThreadClocks *clocks) {
    vclock_clear(&hb->heap, &clocks->clock);
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
        vclock_clear(&hb->heap, &clocks->acquire_clock[scope]);
        vclock_clear(&hb->heap, &clocks->release_clock[scope]);
    }
    *clocks = NO_CLOCKS;
}

/* Lanes mostly hold the same clocks, so a join is done once and its result shared. */
typedef struct {
    VectorClock *a, *b, *result;
} JoinMemo;

static void join_once(HappensBefore *hb, JoinMemo *memo, VectorClock **clock, VectorClock *other) {
    if (!other || other == *clock)
        return;
    if (memo->a != *clock || memo->b != other) {
        vclock_assign(&hb->heap, &memo->a, *clock);
        vclock_assign(&hb->heap, &memo->b, other);
        vclock_assign(&hb->heap, &memo->result, *clock);
        vclock_join(&hb->heap, &memo->result, other);
    }
    vclock_assign(&hb->heap, clock, memo->result);
}

static void end_memo(HappensBefore *hb, JoinMemo *memo) {
    vclock_clear(&hb->heap, &memo->a);
    vclock_clear(&hb->heap, &memo->b);
    vclock_clear(&hb->heap, &memo->result);
}

static void acquire(HappensBefore *hb, unsigned warp, uint32_t lanes, VectorClock *clock) {
    if (!clock)
        return;
    ThreadClocks *clocks = clocks_to_update(hb, warp, lanes);
    JoinMemo memo = {0};
    FOR_EACH_LANE(lane, lanes)
        join_once(hb, &memo, &clocks[lane].clock, clock);
    end_memo(hb, &memo);
}

/* ---- Snapshots. */

/* What happens before every thread of the running block. It is kept until the next whole
 * barrier. */
static VectorClock *common_clock(HappensBefore *hb) {
    BlockSync *block = hb->block;
    if (block->common)
        return block->common;
    block->uses_clocks = true;
    for (size_t first = 0; first < hb->after.count; first += CLOCK_ROW) {
        uint32_t row[CLOCK_ROW];
        for (size_t i = 0; i < CLOCK_ROW; i++)
            row[i] = stream_clock_at(&hb->after, first + i);
        /* The grid's first block makes these rows, and the others share them. */
        if (!vclock_row(hb->inherited, clock_key_of_stream(first)) || hb->cross_grid)
            vclock_join_row(&hb->heap, &hb->inherited, clock_key_of_stream(first), row);
    }
    vclock_assign(&hb->heap, &block->common, hb->inherited);
    vclock_join(&hb->heap, &block->common, block->all.clock);
    if (block->barrier > block->started)
        vclock_raise(&hb->heap, &block->common, clock_key_of_barrier(block->started), 0,
                     block->barrier);
    return block->common;
}

/* Adds the lanes' own accesses before `tick`, and those that a __syncwarp has ordered before
 * them. */
static void add_own_warp(HappensBefore *hb, VectorClock **clock, unsigned warp, uint32_t lanes,
                         uint32_t tick) {
    const BlockSync *block = hb->block;
    const WarpSync *own = &block->warps[warp];
    uint32_t row[CLOCK_ROW];
    FOR_ALL_LANES(other)
        row[other] = lanes >> other & 1 ? MAX_OF(tick, own->syncwarp) : own->syncwarp;
    FOR_EACH_LANE(lane, own->lane_syncwarps ? lanes : 0)
        FOR_ALL_LANES(other)
            row[other] = MAX_OF(row[other], own->lane_syncwarps[lane][other]);
    uint32_t latest = 0;
    FOR_ALL_LANES(other)
        latest = MAX_OF(latest, row[other]);
    if (latest > block->barrier)
        vclock_join_row(&hb->heap, clock, clock_key_of_warp(block->started, warp), row);
}

/* Adds all that any of the lanes is ordered after, and their own accesses before `tick`. */
static void add_snapshot(HappensBefore *hb, VectorClock **clock, unsigned warp, uint32_t lanes,
                         uint32_t tick) {
    vclock_join(&hb->heap, clock, common_clock(hb));
    const VectorClock *previous = NULL;
    FOR_EACH_LANE(lane, lanes) {
        VectorClock *own = clocks_of(hb, warp, lane)->clock;
        if (own != previous)
            vclock_join(&hb->heap, clock, own);
        previous = own;
    }
    add_own_warp(hb, clock, warp, lanes, tick);
}

/* Adds what the lanes' own fences have released. */
static void add_released(HappensBefore *hb, VectorClock **clock, unsigned warp, uint32_t lanes,
                         Scope scope) {
    const WarpSync *own = &hb->block->warps[warp];
    uint32_t row[CLOCK_ROW] = {0};
    uint32_t any_tick = 0;
    const VectorClock *previous = NULL;
    FOR_EACH_LANE(lane, lanes & own->lanes_with_clocks) {
        const ThreadClocks *clocks = &own->lanes[lane];
        if (clocks->release_clock[scope] != previous)
            vclock_join(&hb->heap, clock, clocks->release_clock[scope]);
        previous = clocks->release_clock[scope];
        row[lane] = clocks->release_tick[scope];
        any_tick |= row[lane];
    }
    if (any_tick)
        vclock_join_row(&hb->heap, clock, clock_key_of_warp(hb->block->started, warp), row);
}

static void check_limit(HappensBefore *hb) {
    if (hb->heap.bytes > MOST_CLOCK_BYTES)
        report_too_large(
            hb->report,
            "checking this many locks and flags for races: keeping track of them takes over 1 GiB",
            ARRAY_LAST(hb->works).origin);
}

/* ---- Fences. */

static void acquire_observed(HappensBefore *hb, unsigned warp, uint32_t lanes, Scope scope) {
    ThreadClocks *clocks = clocks_to_update(hb, warp, lanes);
    JoinMemo memo = {0};
    FOR_EACH_LANE(lane, lanes) {
        join_once(hb, &memo, &clocks[lane].clock, clocks[lane].acquire_clock[scope]);
        vclock_clear(&hb->heap, &clocks[lane].acquire_clock[scope]);
    }
    end_memo(hb, &memo);
    acquire(hb, warp, lanes, hb->block->all.acquire_clock[scope]);
}

static void release_at_fence(HappensBefore *hb, unsigned warp, uint32_t lanes, Scope widest) {
    uint32_t tick = hb_advance(hb);
    ThreadClocks *clocks = clocks_to_update(hb, warp, lanes);
    bool lanes_differ = hb->block->warps[warp].lane_syncwarps;
    VectorClock *snapshot = NULL;
    const ThreadClocks *previous = NULL;
    FOR_EACH_LANE(lane, lanes) {
        ThreadClocks *own = &clocks[lane];
        if (!previous || own->clock != previous->clock || lanes_differ) {
            vclock_clear(&hb->heap, &snapshot);
            add_snapshot(hb, &snapshot, warp, 1U << lane, 0);
        }
        previous = own;
        for (Scope scope = 0; scope <= widest; scope++) {
            vclock_assign(&hb->heap, &own->release_clock[scope], snapshot);
            own->release_tick[scope] = tick;
        }
    }
    vclock_clear(&hb->heap, &snapshot);
}

void sync_fence(HappensBefore *hb, unsigned warp, uint32_t lanes, uint32_t flags) {
    Scope widest = flags & FLAG_BLOCK_SCOPE ? SCOPE_BLOCK : SCOPE_DEVICE;
    uint32_t halves = flags & (FLAG_ACQUIRE | FLAG_RELEASE);
    if (halves != FLAG_RELEASE)
        for (Scope scope = 0; scope <= widest; scope++)
            acquire_observed(hb, warp, lanes, scope);
    if (halves != FLAG_ACQUIRE)
        release_at_fence(hb, warp, lanes, widest);
    if (widest == SCOPE_DEVICE)
        hb->block->warps[warp].unfenced_locks &= ~lanes;
    check_limit(hb);
}

/* ---- Strong reads and writes. */

static ClockTable *table_for(HappensBefore *hb, Scope scope) {
    return scope == SCOPE_BLOCK ? &hb->block->releases : &hb->releases;
}

static Scope widest_scope_of(const StrongAccess *access) {
    return access->is_shared || (access->traits & SITE_BLOCK_SCOPE) ? SCOPE_BLOCK : SCOPE_DEVICE;
}

static bool takes_lock(const StrongAccess *access) {
    return (access->traits & SITE_SWAPS) && (access->traits & USE_STEERS) && access->changers;
}

static void acquire_from_address(HappensBefore *hb, const StrongAccess *access, Scope scope) {
    const ClockEntry *entry = vclock_table_find(table_for(hb, scope), access->address);
    if (!entry || !entry->clock || entry->tick < hb->settled)
        return;
    if (entry->tick < hb->work_started)
        vclock_join(&hb->heap, &hb->cross_grid, entry->clock);
    /* The idiom "no fence on the reader's side". */
    if ((access->flags & FLAG_ACQUIRE) || idiom_needs_no_acquire(access->traits)) {
        acquire(hb, access->warp, access->lanes, entry->clock);
        bool spins_for_lock = takes_lock(access) && (access->traits & USE_WAITS);
        if (spins_for_lock && scope == SCOPE_DEVICE && !(access->flags & FLAG_ACQUIRE))
            hb->block->warps[access->warp].unfenced_locks |= access->changers;
        return;
    }
    ThreadClocks *clocks = clocks_to_update(hb, access->warp, access->lanes);
    JoinMemo memo = {0};
    FOR_EACH_LANE(lane, access->lanes)
        join_once(hb, &memo, &clocks[lane].acquire_clock[scope], entry->clock);
    end_memo(hb, &memo);
}

static void strong_read(HappensBefore *hb, const StrongAccess *access) {
    for (Scope scope = 0; scope <= widest_scope_of(access); scope++)
        acquire_from_address(hb, access, scope);
    if (!site_observes(access->traits))
        return;
    ThreadClocks *clocks = clocks_to_update(hb, access->warp, access->lanes);
    FOR_EACH_LANE(lane, access->lanes)
        clocks[lane].observed_at = hb->tick;
    FOR_EACH_LANE(lane, takes_lock(access) ? access->changers : 0)
        clocks[lane].lock = access->address;
}

static void release_to_address(HappensBefore *hb, const StrongAccess *access, Scope scope) {
    VectorClock *clock = NULL;
    if (access->flags & FLAG_RELEASE)
        add_snapshot(hb, &clock, access->warp, access->writers, hb->tick + 1);
    add_released(hb, &clock, access->warp, access->writers, scope);
    vclock_join(&hb->heap, &clock, hb->block->all.release_clock[scope]);
    bool replaces = !(access->traits & SITE_UPDATES);
    ClockTable *table = table_for(hb, scope);
    ClockEntry *entry = NULL;
    if (clock)
        entry = vclock_table_add(&hb->heap, table, access->address);
    else if (replaces)
        entry = vclock_table_find(table, access->address);
    if (!entry)
        return;
    /* The new clock holds the streams' positions, and so all that has settled. */
    if (replaces || entry->tick < hb->settled)
        vclock_clear(&hb->heap, &entry->clock);
    vclock_join(&hb->heap, &entry->clock, clock);
    entry->tick = hb->tick;
    vclock_clear(&hb->heap, &clock);
}

static void strong_write(HappensBefore *hb, const StrongAccess *access) {
    Scope widest = widest_scope_of(access);
    /* With no narrower scope in the kernel, the device's table serves its own block too. */
    if (widest == SCOPE_BLOCK || access->has_block_scope)
        release_to_address(hb, access, SCOPE_BLOCK);
    if (widest == SCOPE_DEVICE)
        release_to_address(hb, access, SCOPE_DEVICE);
    check_limit(hb);
}

void sync_access(HappensBefore *hb, const StrongAccess *access) {
    uint32_t traits = access->traits;
    /* An atomic whose result is ignored is a reduction, and the ISA lets none acquire. */
    bool wants_result = (traits & USE_ANY) || (access->flags & FLAG_ACQUIRE);
    bool reads = !(traits & SITE_WRITES) || ((traits & SITE_UPDATES) && wants_result);
    if (reads)
        strong_read(hb, access);
    if (!access->writers)
        return;
    strong_write(hb, access);
    /* Later lanes of one instruction find what the earlier ones left. So does the lane itself,
     * for the lanes that it may hand its ticket to. */
    if (reads)
        strong_read(hb, access);
}

/* Host code's fences cannot be seen, so each of its stores is taken for a release. */
void sync_acquire_from_host(HappensBefore *hb, unsigned warp, uint32_t lanes, uint32_t tick) {
    const Work *host = &hb->works.items[hb_span(hb, tick)->work];
    VectorClock *clock = NULL;
    vclock_raise(&hb->heap, &clock, clock_key_of_stream(host->stream), host->stream % CLOCK_ROW,
                 host->position);
    acquire(hb, warp, lanes, clock);
    vclock_join(&hb->heap, &hb->cross_grid, clock);
    vclock_clear(&hb->heap, &clock);
}

uint32_t sync_last_observation(const HappensBefore *hb, unsigned thread) {
    if (!hb->block)
        return 0;
    const ThreadClocks *own = clocks_of(hb, thread / WARP_SIZE, thread % WARP_SIZE);
    return MAX_OF(own->observed_at, hb->block->all.observed_at);
}

/* ---- Threads that wait for each other share their clocks. One thread's fence then serves
 * another's strong write, which is the idiom "fence before the barrier". */

/* Joins the lanes' clocks into `pool`. */
static void gather(HappensBefore *hb, ThreadClocks *pool, unsigned warp, uint32_t lanes) {
    const WarpSync *own = &hb->block->warps[warp];
    const ThreadClocks *previous = &NO_CLOCKS;
    FOR_EACH_LANE(lane, lanes & own->lanes_with_clocks) {
        const ThreadClocks *clocks = &own->lanes[lane];
        if (clocks->clock != previous->clock)
            vclock_join(&hb->heap, &pool->clock, clocks->clock);
        for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
            if (clocks->acquire_clock[scope] != previous->acquire_clock[scope])
                vclock_join(&hb->heap, &pool->acquire_clock[scope], clocks->acquire_clock[scope]);
        pool->observed_at = MAX_OF(pool->observed_at, clocks->observed_at);
        previous = clocks;
    }
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        add_released(hb, &pool->release_clock[scope], warp, lanes, scope);
}

/* Gives each lane the pool's clocks. Nothing is lost, since `gather` has joined theirs into it. */
static void scatter(HappensBefore *hb, const ThreadClocks *pool, unsigned warp, uint32_t lanes) {
    ThreadClocks *clocks = clocks_to_update(hb, warp, lanes);
    FOR_EACH_LANE(lane, lanes) {
        ThreadClocks *own = &clocks[lane];
        if (own->clock != pool->clock)
            vclock_assign(&hb->heap, &own->clock, pool->clock);
        for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
            if (own->acquire_clock[scope] != pool->acquire_clock[scope])
                vclock_assign(&hb->heap, &own->acquire_clock[scope], pool->acquire_clock[scope]);
            if (own->release_clock[scope] != pool->release_clock[scope])
                vclock_assign(&hb->heap, &own->release_clock[scope], pool->release_clock[scope]);
            own->release_tick[scope] = 0;
        }
        own->observed_at = pool->observed_at;
    }
}

void sync_share_clocks(HappensBefore *hb, unsigned warp, uint32_t lanes) {
    if (!(hb->block->warps[warp].lanes_with_clocks & lanes))
        return;
    ThreadClocks pool = NO_CLOCKS;
    gather(hb, &pool, warp, lanes);
    scatter(hb, &pool, warp, lanes);
    forget(hb, &pool);
}

void sync_whole_barrier(HappensBefore *hb) {
    BlockSync *block = hb->block;
    block->barrier = hb_advance(hb);
    if (!block->uses_clocks)
        return;
    vclock_clear(&hb->heap, &block->common);
    for (unsigned warp = 0; warp < BLOCK_WARPS; warp++) {
        WarpSync *own = &block->warps[warp];
        if (!own->lanes_with_clocks)
            continue;
        gather(hb, &block->all, warp, ALL_LANES);
        uint32_t holders = 0;
        FOR_EACH_LANE(lane, own->lanes_with_clocks) {
            uint64_t lock = own->lanes[lane].lock;
            forget(hb, &own->lanes[lane]);
            own->lanes[lane].lock = lock;
            holders |= (uint32_t)(lock != 0) << lane;
        }
        own->lanes_with_clocks = holders;
    }
}

void sync_arrive(HappensBefore *hb, unsigned warp, uint32_t lanes, unsigned barrier) {
    ThreadClocks *arrived = &hb->block->arrived[barrier];
    gather(hb, arrived, warp, lanes);
    add_snapshot(hb, &arrived->clock, warp, lanes, hb_advance(hb));
}

void sync_depart(HappensBefore *hb, unsigned warp, uint32_t lanes, unsigned barrier) {
    scatter(hb, &hb->block->arrived[barrier], warp, lanes);
}

void sync_end_barrier(HappensBefore *hb, unsigned barrier) {
    if (hb->block->uses_clocks)
        forget(hb, &hb->block->arrived[barrier]);
}

size_t sync_launch(HappensBefore *hb, unsigned thread) {
    VectorClock *clock = NULL;
    add_snapshot(hb, &clock, thread / WARP_SIZE, 1U << thread % WARP_SIZE, hb_advance(hb));
    ARRAY_PUSH(hb->parents, clock);
    check_limit(hb);
    return hb->parents.count - 1;
}

void sync_end_block(HappensBefore *hb, BlockSync *block) {
    if (!block->uses_clocks)
        return;
    for (WarpSync *warp = block->warps; warp < block->warps + BLOCK_WARPS; warp++) {
        FOR_EACH_LANE(lane, warp->lanes_with_clocks)
            forget(hb, &warp->lanes[lane]);
        warp->lanes_with_clocks = warp->unfenced_locks = 0;
    }
    for (size_t i = 0; i < BLOCK_BARRIERS; i++)
        forget(hb, &block->arrived[i]);
    forget(hb, &block->all);
    vclock_clear(&hb->heap, &block->common);
    vclock_table_forget(&hb->heap, &block->releases, UINT32_MAX);
    block->uses_clocks = false;
}

void sync_free_block(HappensBefore *hb, BlockSync *block) {
    sync_end_block(hb, block);
    for (size_t i = 0; i < BLOCK_WARPS; i++) {
        free(block->warps[i].lanes);
        free(block->warps[i].lane_syncwarps);
    }
}
