/* Turns the executor's memory accesses into records for the shadow. Every load and store of a
 * checked run comes through here, so the two commonest kinds have paths of their own.
 *
 * Most loads from shared memory are of an array that nobody writes between two barriers. Such loads
 * are only queued, and the next barrier discards them. If a store to the array comes first, the
 * queue goes into the shadow before it does.
 *
 * A strong access, which is an atomic or a volatile one, may also release or acquire. That happens
 * before the access is checked, and the tick advances after it. */
#include "vgpu/checkers/races/checker.h"

enum {
    MOST_PENDING_LOADS = 1 << 14,
    LINES_FETCHED_AHEAD = 16,
};

/* ---- Accesses that synchronise. */

/* The address under which releases are kept. For a shared word it is 1 more than its offset, which
 * is neither 0 nor a global address. */
static uint64_t address_of(const Access *access, unsigned lane) {
    return (access->allocation ? access->allocation->address : 1) + access->offsets[lane];
}

static void synchronise_lanes(Races *races, const Access *access, uint32_t traits, uint32_t lanes) {
    const Instruction *instruction = access->instruction;
    StrongAccess strong = {.warp = warp_index(access->warp),
                           .lanes = lanes,
                           .writers = traits & SITE_WRITES ? lanes : 0,
                           .changers = lanes & ~access->unchanged,
                           .address = address_of(access, first_lane(lanes)),
                           .is_shared = !access->allocation,
                           .has_block_scope = races->kernel->has_block_scope,
                           .traits = traits,
                           .flags = instruction->flags};
    if (access->kind == ACCESS_ATOMIC && instruction->mode == MODE_CAS)
        strong.writers = strong.changers;
    bool observes = site_observes(traits);
    if (observes || races->kernel->releases || races->hb.releases.count)
        sync_access(&races->hb, &strong);
    uint32_t signallers = strong.writers & strong.changers;
    unsigned kind = observes ? STEP_OBSERVES : 0;
    if (observes && (lanes & ~signallers))
        races_log_step(races, access->warp, instruction, lanes & ~signallers, kind, strong.address);
    if (observes && (traits & SITE_SWAPS) && (traits & USE_STEERS))
        kind |= STEP_LOCKS;
    if (instruction->flags & FLAG_RELEASE)
        kind |= STEP_RELEASES;
    if (signallers)
        races_log_step(races, access->warp, instruction, signallers, kind | STEP_SIGNALS,
                       strong.address);
}

/* Takes the lanes in runs that use one address. */
static void synchronise(Races *races, const Access *access, uint32_t traits, uint32_t lanes) {
    while (lanes) {
        uint64_t offset = access->offsets[first_lane(lanes)];
        uint32_t run = 0;
        while (lanes && access->offsets[first_lane(lanes)] == offset) {
            run |= 1U << first_lane(lanes);
            lanes &= ~run;
        }
        synchronise_lanes(races, access, traits, run);
    }
}

/* After a fence, a plain `*lock = 0` releases a lock as well as an atomic does. True if any lane
 * did that. */
static bool drop_locks(Races *races, const Access *access, uint32_t traits) {
    const WarpSync *warp = &races->hb.block->warps[warp_index(access->warp)];
    uint32_t holders = 0;
    FOR_EACH_LANE(lane, access->lanes & warp->lanes_with_clocks)
        if (warp->lanes[lane].lock == address_of(access, lane))
            holders |= 1U << lane;
    synchronise(races, access, traits, holders);
    return holders;
}

/* ---- Records. */

Visit visit_of(Races *races, Allocation *allocation, uint32_t traits) {
    const BlockSync *block = races->hb.block;
    Visit visit = {.races = races,
                   .shadow = shadow_of(allocation ? allocation : &races->block->shared,
                                       races->checker.observer.slot),
                   .traits = traits};
    if (!allocation) {
        /* What an earlier block left in the shadow was about other memory. */
        visit.settled = block->barrier;
        visit.interval = block->barrier;
        visit.is_shared = true;
        return visit;
    }
    visit.settled = races->hb.settled;
    visit.preceding = races->preceding;
    visit.finished = races->finished;
    if (block) {
        visit.interval = MAX_OF(block->resumed, block->barrier);
        visit.before_barrier = (TickRange){block->resumed, visit.interval - block->resumed};
    } else {
        visit.interval = UINT32_MAX;
        visit.before_barrier =
            (TickRange){races->hb.work_started, UINT32_MAX - races->hb.work_started};
    }
    return visit;
}

static Record record_of(Races *races, uint32_t traits, uint64_t place) {
    uint32_t flags = traits & SITE_WRITES ? RECORD_WRITES : 0;
    if (!(traits & (SITE_WRITES | SITE_STRONG | USE_EXPECTED | THEN_ATOMIC_THERE)))
        flags = RECORD_PLAIN;
    unsigned site = sites_number(&races->sites, (Site){place, traits});
    return (Record){.tick = races->hb.tick,
                    .lanes = 1,
                    .flags = (uint8_t)flags,
                    .bytes = WHOLE_WORD,
                    .site = site % MOST_SITES};
}

static void note_pending_loads(Races *races) {
    BlockState *block = races->block;
    Visit visit = visit_of(races, NULL, 0);
    for (size_t i = 0; i < block->pending.count; i++) {
        const PendingLoad *load = &block->pending.items[i];
        uint64_t offsets[WARP_SIZE];
        FOR_ALL_LANES(lane)
            offsets[lane] =
                load->is_dense ? load->offsets[0] + lane * load->size : load->offsets[lane];
        visit.traits = races->sites.all.items[load->record.site].traits;
        words_note(&visit, load->record, offsets, load->size, load->is_dense, 0);
    }
    block->pending.count = 0;
    block->arrays_pending = 0;
}

VECTORISED static void narrow_offsets(uint32_t *restrict narrow, const uint64_t *restrict wide) {
    FOR_ALL_LANES(lane)
        narrow[lane] = (uint32_t)wide[lane];
}

/* A shared array's bit in a block's masks, by a hash of its offset. All `extern` arrays have one
 * offset, and so one bit. If two arrays share a bit, that only costs time. */
static uint64_t array_bit(const Access *access) {
    return (uint64_t)1 << (access->shared->offset * 0x9e3779b1 >> 26);
}

/* The queue must have room. The caller fills in the load's record. */
static inline PendingLoad *queue_load(BlockState *block, const Access *access) {
    PendingLoad *load = &block->pending.items[block->pending.count++];
    load->size = (uint8_t)access->size;
    load->is_dense = access->is_dense;
    load->offsets[0] = (uint32_t)access->offsets[0];
    if (!access->is_dense)
        narrow_offsets(load->offsets, access->offsets);
    block->arrays_pending |= array_bit(access);
    return load;
}

void races_note_shared_write(Races *races, const Access *write) {
    if (races->block->arrays_pending & array_bit(write))
        note_pending_loads(races);
    races->block->arrays_written |= array_bit(write);
}

/* True if it is a load that has been queued. */
static bool defer_shared(Races *races, const Access *access, Record record, uint32_t traits) {
    BlockState *block = races->block;
    if (block->copies.count || (access->instruction->flags & FLAG_ASYNC))
        copies_note_access(races, access, record);
    if (traits & SITE_WRITES)
        races_note_shared_write(races, access);
    if ((traits & (SITE_WRITES | SITE_STRONG)) || (block->arrays_written & array_bit(access)))
        return false;
    if (block->pending.count == MOST_PENDING_LOADS)
        note_pending_loads(races);
    block->pending.items = alloc_room(block->pending.items, block->pending.count,
                                      &block->pending.capacity, sizeof(PendingLoad));
    queue_load(block, access)->record = record;
    return true;
}

/* One lane that writes back a zero which it has just loaded shows nothing about the data. */
static bool stores_only_zeros(const Access *access, uint32_t traits) {
    if (access->kind != ACCESS_STORE || access->unchanged != access->lanes ||
        ((traits & VALUE_FROM_OLD) && count_lanes(access->lanes) == 1))
        return false;
    FOR_EACH_LANE(lane, access->lanes)
        for (uint32_t i = 0; i < access->size; i++)
            if (access->storage[access->offsets[lane] + i])
                return false;
    return true;
}

OUT_OF_LINE static void learn_site(Races *races, KnownSite *site, const Access *access) {
    const Instruction *instruction = access->instruction;
    site->traits = site_traits_of(access);
    site->record = record_of(races, site->traits, warp_location(access->warp, instruction));
    bool depends_on_caller = !instruction->location || (instruction->usage & USE_RETURNED);
    site->instruction = depends_on_caller ? NULL : instruction;
}

static inline const KnownSite *site_of(Races *races, const Access *access) {
    size_t slot = (uintptr_t)access->instruction / sizeof(Instruction);
    KnownSite *site = &races->recent_sites[slot % COUNT_OF(races->recent_sites)];
    if (site->instruction != access->instruction)
        learn_site(races, site, access);
    return site;
}

/* The site's record, as made now by these lanes. It is built where it is to stay: a processor is
 * slow to load a struct whole just after parts of it were stored. */
static inline void make_record(Record *record, const Races *races, const KnownSite *site,
                               const Access *access, uint32_t lanes) {
    *record = site->record;
    record->tick = races->hb.tick;
    record->lanes = lanes;
    record->warp = warp_index(access->warp) % BLOCK_WARPS;
}

/* ---- The two commonest accesses. Each gives false, with nothing done, for any other. */

/* A plain load of a shared array that nothing has written since the barrier. */
static inline bool queue_plain_load(Races *races, const KnownSite *site, const Access *access) {
    BlockState *block = races->block;
    if ((site->traits & (SITE_WRITES | SITE_STRONG)) || block->copies.count ||
        (access->instruction->flags & FLAG_ASYNC) || (block->arrays_written & array_bit(access)) ||
        block->pending.count >= MIN_OF(block->pending.capacity, (size_t)MOST_PENDING_LOADS))
        return false;
    make_record(&queue_load(block, access)->record, races, site, access, access->lanes);
    return true;
}

/* A plain access, a word for each lane, to one whole line of global memory that has settled. */
static inline bool note_settled_line(Races *races, const KnownSite *site, const Access *access) {
    if (!access->is_dense || access->size != 4 || access->offsets[0] % LINE_BYTES != 0 ||
        (site->traits & SITE_STRONG) || access->unchanged || races->hb.block->uses_clocks)
        return false;
    RaceShadow shadow = shadow_of(access->allocation, races->checker.observer.slot);
    Line *line = &shadow.all->lines[access->offsets[0] / LINE_BYTES];
    __builtin_prefetch(line + LINES_FETCHED_AHEAD);
    if (line->cells || MAX_OF(line->write.tick, line->read.tick) >= races->hb.settled)
        return false;
    if (site->traits & SITE_WRITES) {
        *line = (Line){0};
        make_record(&line->write, races, site, access, 1);
        line->write.flags |= RECORD_INITIALISES;
    } else {
        make_record(&line->read, races, site, access, 1);
        line->read_shift = 0;
    }
    return true;
}

OUT_OF_LINE static void note_access(Races *races, const KnownSite *site, const Access *access) {
    uint32_t traits = site->traits;
    Record record;
    make_record(&record, races, site, access, access->lanes);
    if (!access->allocation && defer_shared(races, access, record, traits))
        return;
    /* A kernel that only counts, as a histogram does, tells no thread anything. */
    bool synchronises =
        (traits & SITE_STRONG) && (races->kernel->listens || races->kernel->releases);
    if (synchronises)
        synchronise(races, access, traits, access->lanes);
    else if (access->kind == ACCESS_STORE && races->hb.block->uses_clocks)
        synchronises = drop_locks(races, access, traits);
    if (access->unchanged) {
        record.flags |= RECORD_SILENT;
        if (stores_only_zeros(access, traits))
            record.flags |= RECORD_ALL_ZERO;
    }
    Visit visit = visit_of(races, access->allocation, traits);
    visit.access = access;
    words_note(&visit, record, access->offsets, access->size, access->is_dense, access->unchanged);
    if (synchronises)
        hb_advance(&races->hb);
}

void races_on_access(Observer *self, const Access *access) {
    Races *races = (Races *)self;
    const KnownSite *site = site_of(races, access);
    bool is_done = access->allocation ? note_settled_line(races, site, access)
                                      : queue_plain_load(races, site, access);
    if (!is_done)
        note_access(races, site, access);
}

void races_on_transfer(Observer *self, const Transfer *transfer) {
    Races *races = (Races *)self;
    uint32_t traits = transfer->origin ? SITE_COPY : SITE_HOST;
    if (transfer->is_write)
        traits |= SITE_WRITES;
    if (transfer->is_poll)
        traits |= USE_WAITS;
    if (transfer->is_seed)
        traits |= USE_EXPECTED;
    if (transfer->is_atomic)
        traits |= SITE_ORDERED;
    Visit visit = visit_of(races, transfer->allocation, traits);
    visit.transfer = transfer;
    words_note_transfer(&visit, record_of(races, traits, transfer->host_code), transfer->offset,
                        transfer->size);
}
