/* The race checker's general case: one access to one word, whose shadow cell may hold accesses that
 * are concurrent with it.
 *
 * Method. The cell's records are taken out. Each one that conflicts with the access is tested for
 * happens-before (happens_before.h), and reported if there is none (witness.c). Then the access
 * joins the records, those that it makes redundant are dropped, and the rest go back into the cell.
 *
 * Two records are *peers* if whatever conflicts with one conflicts with the other in the same way,
 * as two plain reads do. A record is *covered* if it has peers by threads so far apart that any
 * later writer must race with one of them; a covered read need not be kept.
 *
 * Invariant: a cell has at most MOST_RECORDS records. Dropping one to stay within that may hide a
 * race, and cannot invent one. */
#include "vgpu/checkers/races/checker.h"

enum {
    MOST_PEERS = 16 /* records of one kind of access, where two do not stand for all */
};

static uint32_t traits_of(const Visit *visit, Record record) {
    return visit->races->sites.all.items[record.site].traits;
}

static bool is_store(uint32_t traits) {
    return site_kind(traits) == ACCESS_STORE;
}

bool cell_precedes(Visit *visit, uint32_t tick) {
    HappensBefore *hb = &visit->races->hb;
    if (is_known_ordered(visit, tick))
        return true;
    if (tick >= hb->work_started || !hb_work_precedes(hb, tick))
        return false;
    const Work *work = &hb->works.items[hb_span(hb, tick)->work];
    visit->races->preceding = (TickRange){work->started, work[1].started - work->started};
    visit->preceding = visit->races->preceding;
    return true;
}

/* ---- Checking. */

/* Whether the site does a read-modify-write in separate steps, as `x += v` does, and never checks
 * whether another thread came between them. */
static bool is_split_update(uint32_t traits) {
    if (!(traits & SITE_UPDATES))
        return (traits & SITE_WRITES) && (traits & VALUE_ACCUMULATES);
    return (traits & SITE_SWAPS) && !(traits & USE_ANY) &&
           (traits & (VALUE_FROM_OLD | VALUE_BEATS_OLD));
}

/* A volatile load whose value is worked with, and not only waited for. */
static bool is_volatile_data(uint32_t traits, bool is_within_shared_warp) {
    if ((traits & (SITE_VOLATILE | SITE_WRITES)) != SITE_VOLATILE ||
        (traits & (USE_WAITS | USE_EXPECTED | USE_UNKNOWN | THEN_ATOMIC_THERE)))
        return false;
    return !(traits & USE_STEERS) || (is_within_shared_warp && (traits & USE_STORED));
}

static Hazard hazard_of_strong(const Conflict *conflict) {
    uint32_t earlier = conflict->earlier.traits;
    uint32_t current = conflict->current.traits;
    if (((earlier | current) & SITE_BLOCK_SCOPE) && !conflict->is_same_block)
        return HAZARD_SCOPE;
    if (earlier & current & SITE_UPDATES) {
        bool is_one_site = conflict->earlier.record.site == conflict->current.record.site;
        return is_one_site && is_split_update(current) ? HAZARD_LOST_UPDATE : HAZARD_NONE;
    }
    bool is_same_warp =
        conflict->is_same_block && conflict->earlier.record.warp == conflict->current.record.warp;
    if (is_split_update(earlier) && (is_split_update(current) || (current & SITE_COUNTS)))
        return HAZARD_LOST_UPDATE;
    if (is_split_update(current) && (earlier & SITE_COUNTS))
        return HAZARD_LOST_UPDATE;
    if (!is_volatile_data(earlier, is_same_warp && conflict->is_shared) &&
        !is_volatile_data(current, is_same_warp && conflict->is_shared))
        return HAZARD_NONE;
    return is_same_warp && (earlier & current & SITE_VOLATILE) ? HAZARD_LOCKSTEP
                                                               : HAZARD_VOLATILE_DATA;
}

/* Sets the two threads, and returns the bytes that they share; 0 if every pair is ordered. */
static unsigned find_threads(HappensBefore *hb, Conflict *conflict) {
    Record earlier = conflict->earlier.record;
    Record current = conflict->current.record;
    bool is_split = (earlier.flags | current.flags) & RECORD_SPLIT;
    unsigned left = earlier.bytes & current.bytes;
    while (left) {
        /* In a split record each byte has its own lane, so the bytes are taken one at a time. */
        unsigned bytes = is_split ? left & -left : left;
        left &= ~bytes;
        FOR_EACH_LANE(lane, record_lanes(current, bytes)) {
            conflict->current.thread = current.warp * WARP_SIZE + lane;
            uint32_t lanes =
                hb_concurrent_lanes(hb, earlier.tick, earlier.warp, record_lanes(earlier, bytes),
                                    conflict->current.thread);
            if (lanes) {
                conflict->earlier.thread = earlier.warp * WARP_SIZE + first_lane(lanes);
                return bytes;
            }
        }
    }
    return 0;
}

/* Whether one of the cell's stores happens before the load. All its stores since its value last
 * changed have stored that value, so the load then finds the same whichever comes first. */
static bool is_after_equal_store(Visit *visit, const Records *records, const Side *load,
                                 unsigned bytes) {
    HappensBefore *hb = &visit->races->hb;
    for (unsigned i = 0; i < records->count; i++) {
        Record store = records->items[i];
        uint32_t lanes = record_lanes(store, bytes);
        if (is_store(traits_of(visit, store)) && store.tick >= hb->work_started &&
            !(bytes & ~store.bytes) &&
            hb_concurrent_lanes(hb, store.tick, store.warp, lanes, load->thread) != lanes)
            return true;
    }
    return false;
}

/* For two accesses that a lock orders: whether the reader took the lock with no fence after it. If
 * so, this fills in the conflict for a warning. */
static bool lacks_only_acquire(const Visit *visit, Conflict *conflict) {
    const BlockSync *block = visit->races->hb.block;
    Record current = conflict->current.record;
    if (!block || conflict->is_same_block || !conflict->is_same_grid ||
        (visit->traits & (SITE_STRONG | SITE_WRITES)))
        return false;
    uint32_t lanes = block->warps[current.warp].unfenced_locks & record_lanes(current, WHOLE_WORD);
    if (!lanes)
        return false;
    Record earlier = conflict->earlier.record;
    conflict->current.thread = current.warp * WARP_SIZE + first_lane(lanes);
    conflict->earlier.thread =
        earlier.warp * WARP_SIZE + first_lane(record_lanes(earlier, WHOLE_WORD));
    conflict->lacks_only_acquire = true;
    return true;
}

/* The current thread has used the value of a strong read since the earlier access. False if that
 * orders the two: the ISA's observation order puts a strong write before all that follows a read of
 * it. */
static bool survives_observation(Conflict *conflict) {
    if (conflict->hazard == HAZARD_SCOPE ||
        (conflict->earlier.traits & conflict->current.traits & SITE_UPDATES))
        return true;
    if (conflict->earlier.record.flags & RECORD_OBSERVED)
        return false;
    if (conflict->hazard != HAZARD_DATA_RACE)
        conflict->hazard = HAZARD_VOLATILE_DATA;
    return true;
}

static void check(Visit *visit, uint64_t word, const Records *records, Record earlier,
                  Record current) {
    HappensBefore *hb = &visit->races->hb;
    Conflict conflict = {.earlier = {earlier, traits_of(visit, earlier), 0},
                         .current = {current, visit->traits, 0},
                         .hazard = HAZARD_DATA_RACE,
                         .is_shared = visit->is_shared,
                         .is_same_grid = earlier.tick >= hb->work_started};
    uint32_t either = conflict.earlier.traits | visit->traits;
    /* Two atomics are the commonest pair by far. */
    if ((conflict.earlier.traits & visit->traits & SITE_UPDATES) &&
        !(either & (SITE_BLOCK_SCOPE | VALUE_FROM_OLD | VALUE_BEATS_OLD)))
        return;
    conflict.is_same_block = hb_is_own_block(hb, earlier.tick);
    if ((conflict.earlier.traits & SITE_STRONG) && (visit->traits & SITE_STRONG))
        conflict.hazard = hazard_of_strong(&conflict);
    if (conflict.hazard == HAZARD_NONE)
        return;
    unsigned bytes = find_threads(hb, &conflict);
    if (!bytes && !lacks_only_acquire(visit, &conflict))
        return;
    if (bytes && sync_last_observation(hb, conflict.current.thread) >= earlier.tick &&
        !survives_observation(&conflict))
        return;
    if (!(current.flags & RECORD_WRITES) &&
        is_after_equal_store(visit, records, &conflict.current, bytes))
        conflict.current.record.flags |= RECORD_READS_BACK;
    conflict.is_cooperative = visit->access && visit->access->warp->block->grid->is_cooperative;
    unsigned first_byte = bytes ? (unsigned)__builtin_ctz(bytes) : 0;
    witness_report(visit, &conflict, idiom_of(&conflict), 4 * word + first_byte);
}

/* ---- Remembering. */

/* Peers are defined at the top of this file. */
static bool are_peers(Record a, Record b) {
    unsigned differing =
        (a.flags ^ b.flags) & ~(unsigned)(RECORD_OBSERVED | RECORD_SPLIT | RECORD_INITIALISES);
    if (a.flags & b.flags & RECORD_WRITES)
        differing &= ~(unsigned)RECORD_ALL_ZERO;
    return a.bytes == b.bytes &&
           ((a.flags & b.flags & RECORD_PLAIN) || (a.site == b.site && !differing));
}

/* What must be kept of `earlier` once `record` has been made. Its bytes or its lanes are 0 if
 * nothing. A part can go if whatever would race with it would race with `record` too. */
static Record supersede(Visit *visit, Record earlier, Record record) {
    uint32_t traits = traits_of(visit, earlier);
    bool is_weak_store = is_store(visit->traits) && !(visit->traits & SITE_STRONG);
    if (is_store(visit->traits) && !(record.flags & RECORD_SILENT) &&
        (is_weak_store || is_store(traits))) {
        record_drop_bytes(&earlier, record.bytes);
        return earlier;
    }
    bool is_as_strong = is_weak_store || !(earlier.flags & RECORD_WRITES) ||
                        ((record.flags & RECORD_WRITES) && (traits & SITE_STRONG));
    if (is_as_strong && cell_precedes(visit, earlier.tick)) {
        record_drop_bytes(&earlier, record.bytes);
    } else if (are_peers(earlier, record) && earlier.warp == record.warp &&
               hb_is_own_block(&visit->races->hb, earlier.tick)) {
        if (!((earlier.flags | record.flags) & RECORD_SPLIT))
            earlier.lanes &= ~record.lanes;
        else if (earlier.lanes == record.lanes && (earlier.flags & record.flags & RECORD_SPLIT))
            earlier.bytes = 0;
    }
    return earlier;
}

static bool is_empty(Record record) {
    return !record.bytes || (!record.lanes && !(record.flags & RECORD_SPLIT));
}

static bool merge(Record *into, Record record) {
    if (!are_peers(*into, record) || into->tick != record.tick || into->site != record.site ||
        into->warp != record.warp || ((into->flags | record.flags) & RECORD_SPLIT))
        return record_absorb(into, record);
    into->lanes |= record.lanes;
    return true;
}

/* Whether the record's peers are so far apart that any later writer would race with one of them. */
static bool is_covered(const Visit *visit, const Records *records, Record record) {
    const Record *first = NULL;
    for (unsigned i = 0; visit->races->is_structured && i < records->count; i++) {
        const Record *peer = &records->items[i];
        if (!are_peers(*peer, record))
            continue;
        if (range_holds(visit->finished, peer->tick))
            return true;
        if (peer->tick < visit->interval)
            continue;
        if (!first)
            first = peer;
        if (first->warp != peer->warp)
            return true;
        /* Two lanes of one warp are far enough apart only if no __syncwarp can order them. */
        bool is_split = (peer->flags | first->flags) & RECORD_SPLIT;
        uint32_t lanes = first->lanes | peer->lanes;
        bool has_two_lanes = !is_split && (lanes & (lanes - 1));
        if (has_two_lanes && !visit->races->kernel->syncs_warps)
            return true;
    }
    return false;
}

/* Removes a peer that is ordered before the record if there is one, or else the newest. */
static void make_room(Visit *visit, Records *records, Record record) {
    unsigned thread = record.warp * WARP_SIZE + first_lane(record_lanes(record, WHOLE_WORD));
    unsigned chosen = records->count - 1;
    uint32_t newest = 0;
    for (unsigned i = 0; i < records->count; i++) {
        Record peer = records->items[i];
        if (!are_peers(peer, record))
            continue;
        if (!hb_concurrent_lanes(&visit->races->hb, peer.tick, peer.warp,
                                 record_lanes(peer, WHOLE_WORD), thread)) {
            chosen = i;
            break;
        }
        if (peer.tick >= newest) {
            newest = peer.tick;
            chosen = i;
        }
    }
    records->items[chosen] = records->items[--records->count];
}

static void remember(Visit *visit, Records *records, Record record) {
    unsigned kept = 0;
    unsigned peers = 0;
    for (unsigned i = 0; i < records->count; i++) {
        Record left = supersede(visit, records->items[i], record);
        if (!is_empty(left)) {
            records->items[kept++] = left;
            peers += are_peers(left, record);
        }
    }
    records->count = kept;
    for (unsigned i = 0; i < records->count; i++)
        if (merge(&records->items[i], record))
            return;
    bool adds_nothing = is_covered(visit, records, record);
    /* The latest store is always kept, since its thread may read it back. */
    if (adds_nothing && !is_store(visit->traits))
        return;
    if ((adds_nothing && peers > 2) || peers >= MOST_PEERS || records->count == MOST_RECORDS)
        make_room(visit, records, record);
    records->items[records->count++] = record;
}

/* The flags that let words.c pass over further accesses like this one. */
static uint32_t cell_flags(const Visit *visit, const Records *records, Record record) {
    bool is_reduction = (visit->traits & SITE_UPDATES) && !site_observes(visit->traits) &&
                        !is_split_update(visit->traits) &&
                        (visit->is_shared || !(visit->traits & SITE_BLOCK_SCOPE));
    if ((!is_reduction && !(record.flags & RECORD_PLAIN)) || !is_covered(visit, records, record))
        return 0;
    for (unsigned i = 0; i < records->count; i++) {
        Record other = records->items[i];
        if (!are_peers(other, record) && (is_reduction || !(other.flags & RECORD_WRITES)) &&
            other.tick >= visit->settled && !range_holds(visit->preceding, other.tick))
            return 0;
    }
    return is_reduction ? CELL_WRITES_COVERED : CELL_READS_COVERED;
}

/* ---- One access. */

static void observe_writes(Visit *visit, Records *records, Record record) {
    HappensBefore *hb = &visit->races->hb;
    for (Record *write = records->items; write < records->items + records->count; write++) {
        uint32_t traits = traits_of(visit, *write);
        if (!(write->flags & RECORD_WRITES) || !(write->bytes & record.bytes))
            continue;
        if (traits & SITE_STRONG)
            write->flags |= RECORD_OBSERVED;
        if ((traits & SITE_HOST) && !cell_precedes(visit, write->tick))
            sync_acquire_from_host(hb, record.warp, record_lanes(record, WHOLE_WORD), write->tick);
    }
}

/* Adds the flags that depend on the word's earlier records. */
static Record in_context(Visit *visit, const Records *records, Record record) {
    const HappensBefore *hb = &visit->races->hb;
    uint32_t start = visit->is_shared ? hb->block->started : visit->settled;
    bool is_first = is_store(visit->traits);
    uint32_t own_stores[4] = {0}; /* the lanes that have stored each byte */
    for (unsigned i = 0; i < records->count; i++) {
        Record earlier = records->items[i];
        is_first &= earlier.tick < start;
        if (!(record.flags & RECORD_WRITES) && earlier.tick >= visit->interval &&
            earlier.warp == record.warp && is_store(traits_of(visit, earlier)))
            for (unsigned byte = 0; byte < 4; byte++)
                own_stores[byte] |= record_lanes(earlier, 1U << byte);
    }
    if (is_first)
        record.flags |= RECORD_INITIALISES;
    bool reads_back = !(record.flags & RECORD_WRITES);
    for (unsigned byte = 0; reads_back && byte < 4; byte++)
        reads_back = !(record_lanes(record, 1U << byte) & ~own_stores[byte]);
    if (reads_back)
        record.flags = (uint8_t)((record.flags & ~RECORD_PLAIN) | RECORD_READS_BACK);
    if (visit->traits & SITE_UPDATES && !is_split_update(visit->traits))
        record.flags &= (uint8_t) ~(RECORD_SILENT | RECORD_ALL_ZERO);
    if ((visit->traits & SITE_UPDATES) && site_observes(visit->traits))
        record.flags |= RECORD_OBSERVED;
    return record;
}

void cell_note(Visit *visit, uint64_t word, Record record) {
    Records records;
    shadow_take(&visit->shadow, word, visit->is_shared ? visit->races->hb.block->started : 1,
                &records);
    record = in_context(visit, &records, record);
    unsigned kept = 0;
    for (unsigned i = 0; i < records.count; i++)
        if (!visit->is_shared || records.items[i].tick >= visit->settled)
            records.items[kept++] = records.items[i];
    records.count = kept;
    if (site_observes(visit->traits))
        observe_writes(visit, &records, record);
    for (unsigned i = 0; !visit->is_late_copy && i < records.count; i++) {
        Record earlier = records.items[i];
        if ((earlier.bytes & record.bytes) && ((earlier.flags | record.flags) & RECORD_WRITES) &&
            !cell_precedes(visit, earlier.tick))
            check(visit, word, &records, earlier, record);
    }
    remember(visit, &records, record);
    shadow_put(&visit->shadow, word, &records, cell_flags(visit, &records, record));
}
