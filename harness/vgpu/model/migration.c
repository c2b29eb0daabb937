/* Models the migration of managed memory. No bytes move: each allocation has a table that says
 * where each of its pages would be, and each use of a page gives the Move that the driver would
 * make.
 *
 * While a grid runs, its accesses only mark pages as used. migration_after_grid then charges for
 * them all at once, since a sampled grid has shown only some of its pages, and the rest must be
 * estimated from its traffic. */
#include "vgpu/model/migration.h"

#include <stdlib.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/counts.h"
#include "vgpu/model/profile.h"

enum {
    PAGE_BYTES = 64 << 10, /* the least that the driver moves */
    DRIVER_BLOCK_BYTES = 2 << 20,
};

typedef enum {
    ON_HOST,
    ON_DEVICE,
    ON_BOTH,
} Residence;

/* A launch or a copy, by its place in its stream; all zero for none. */
typedef struct {
    uint32_t stream, position;
} Work;

typedef struct {
    uint8_t residence, advice;
    bool is_mapped;          /* the device can use it where it is on the host */
    bool was_taken_back;     /* by a fault of the host's */
    bool is_used, is_stored; /* by the running grid */
    Work written_by;         /* on the device, unless the host is sure to have the result */
} Page;

typedef struct {
    bool is_used; /* by the running grid */
    size_t first_used, last_used;
    size_t next_host_fault; /* the page after the latest */
    Page pages[];
} PageTable;

static void on_task(Observer *self, const Task *task) {
    ((Migration *)self)->running = task;
}

static size_t page_count(const Allocation *allocation) {
    return (allocation->size - 1) / PAGE_BYTES + 1;
}

static double bytes_in(const Allocation *allocation, size_t page) {
    return (double)MIN_OF(allocation->size - page * PAGE_BYTES, (uint64_t)PAGE_BYTES);
}

static PageTable *table_of(const Migration *migration, Allocation *allocation) {
    return memory_shadow(allocation, migration->observer.slot,
                         sizeof(PageTable) + page_count(allocation) * sizeof(Page));
}

static size_t first_page(ManagedRange range) {
    return range.offset / PAGE_BYTES;
}

static size_t last_page(ManagedRange range) {
    return (range.offset + range.size - 1) / PAGE_BYTES;
}

static void add(Move *move, double bytes, double bandwidth) {
    move->bytes += bytes;
    move->seconds += bytes / bandwidth;
}

static void bring_to_device(Page *page, double bytes, double bandwidth, Move *move) {
    add(move, bytes, bandwidth);
    move->is_return |= page->was_taken_back;
    page->residence = page->advice & ADVICE_READ_MOSTLY ? ON_BOTH : ON_DEVICE;
    page->was_taken_back = false;
}

static void bring_to_host(Page *page, double bytes, double bandwidth, Move *move) {
    add(move, bytes, bandwidth);
    page->residence = page->advice & ADVICE_READ_MOSTLY ? ON_BOTH : ON_HOST;
}

/* False if the page stays on the host. */
static bool device_uses(const Migration *migration, Page *page, double bytes, bool is_write,
                        Move *faults) {
    bool may_stay = page->advice && !(page->advice & ADVICE_READ_MOSTLY);
    if (page->residence == ON_HOST && may_stay) {
        if (!page->is_mapped)
            add(faults, bytes, profile.mapping_fault_bandwidth);
        page->is_mapped = true;
        return false;
    }
    if (page->residence == ON_HOST)
        bring_to_device(page, bytes, profile.device_fault_bandwidth, faults);
    if (is_write) {
        page->residence = ON_DEVICE;
        page->written_by = (Work){migration->running->stream, migration->running->position};
    }
    return true;
}

OUT_OF_LINE static void note_use(Migration *migration, const Access *access) {
    PageTable *table = table_of(migration, access->allocation);
    if (!table->is_used) {
        ARRAY_PUSH(migration->in_use, access->allocation);
        table->is_used = true;
        table->first_used = SIZE_MAX;
        table->last_used = 0;
    }
    if (access->kind != ACCESS_STORE)
        migration->load_bytes += access->warp->weight * count_lanes(access->lanes) * access->size;
    for (unsigned lane = 0; lane < WARP_SIZE; lane += access->is_dense ? WARP_SIZE - 1 : 1) {
        size_t at = access->offsets[lane] / PAGE_BYTES;
        table->pages[at].is_used = true;
        table->pages[at].is_stored |= access->kind != ACCESS_LOAD;
        table->first_used = MIN_OF(table->first_used, at);
        table->last_used = MAX_OF(table->last_used, at);
    }
}

static void on_access(Observer *self, const Access *access) {
    if (access->allocation && access->allocation->kind == MEMORY_MANAGED)
        note_use((Migration *)self, access);
}

static AllocationTraffic traffic_in(Grid *grid, const Allocation *allocation) {
    const AllocationTraffic *all = counters_of(grid)->allocations;
    for (size_t i = 0; i < ALLOCATIONS_COUNTED; i++)
        if (all[i].allocation == allocation)
            return all[i];
    return (AllocationTraffic){0};
}

/* Takes the pages after `from`, up to `last`, to be used as that one is. Gives how many. */
static size_t spread_use(PageTable *table, size_t from, size_t last) {
    for (size_t at = from + 1; at <= last; at++) {
        table->pages[at].is_used = true;
        table->pages[at].is_stored = table->pages[from].is_stored;
    }
    return last - from;
}

/* A sample misses pages that the whole grid would use. Its scaled traffic says how many there are:
 * they are looked for in the narrowest gaps between those that it did use, and then past them. */
static void complete_sample(PageTable *table, size_t pages, double bytes) {
    static const double SURE_SHARE = 0.95;
    size_t wanted = (size_t)MIN_OF(SURE_SHARE * bytes / PAGE_BYTES, (double)pages);
    size_t used = 0;
    for (size_t at = table->first_used; at <= table->last_used; at++)
        used += table->pages[at].is_used;
    for (size_t gap = 1; used < wanted && gap < 2 * pages; gap *= 2) {
        for (size_t from = table->first_used, at = from + 1; at <= table->last_used; at++) {
            if (!table->pages[at].is_used)
                continue;
            if (at - from - 1 <= gap)
                used += spread_use(table, from, at - 1);
            from = at;
        }
    }
    if (used < wanted)
        table->last_used += spread_use(table, table->last_used,
                                       MIN_OF(table->last_used + wanted - used, pages - 1));
}

static void charge_for_pages(const Migration *migration, Grid *grid, Allocation *allocation,
                             GridMoves *moves) {
    PageTable *table = table_of(migration, allocation);
    AllocationTraffic traffic = traffic_in(grid, allocation);
    if (grid->sample.is_partial)
        complete_sample(table, page_count(allocation), MAX_OF(traffic.loaded, traffic.stored));
    double used = 0;
    double remote = 0;
    for (size_t at = table->first_used; at <= table->last_used; at++) {
        Page *page = &table->pages[at];
        if (!page->is_used)
            continue;
        used++;
        if (!device_uses(migration, page, bytes_in(allocation, at), page->is_stored,
                         &moves->faults))
            remote++;
        page->is_used = page->is_stored = false;
    }
    add(&moves->remote, (traffic.loaded + traffic.stored) * remote / used,
        profile.remote_bandwidth);
    table->is_used = false;
}

GridMoves migration_after_grid(Migration *migration, Grid *grid) {
    GridMoves moves = {.load_bytes = migration->load_bytes * sample_scale(grid)};
    for (size_t i = 0; i < migration->in_use.count; i++)
        charge_for_pages(migration, grid, migration->in_use.items[i], &moves);
    migration->in_use.count = 0;
    migration->load_bytes = 0;
    moves.faults.seconds += moves.faults.bytes > 0 ? profile.device_fault_start : 0;
    return moves;
}

Move migration_copy_uses(Migration *migration, ManagedRange range, bool is_write) {
    PageTable *table = table_of(migration, range.allocation);
    Move move = {0};
    for (size_t at = first_page(range); at <= last_page(range); at++)
        if (!device_uses(migration, &table->pages[at], bytes_in(range.allocation, at), is_write,
                         &move))
            move.seconds += bytes_in(range.allocation, at) / profile.remote_bandwidth;
    move.seconds += move.bytes > 0 ? profile.device_fault_start : 0;
    return move;
}

Move migration_host_uses(Migration *migration, ManagedRange range, bool is_write) {
    PageTable *table = table_of(migration, range.allocation);
    Move move = {0};
    for (size_t at = first_page(range); at <= last_page(range); at++) {
        Page *page = &table->pages[at];
        if (page->residence == ON_DEVICE) {
            bring_to_host(page, bytes_in(range.allocation, at), profile.host_fault_bandwidth,
                          &move);
            page->was_taken_back = true;
            /* The driver fetches ahead of a host that goes through memory in order. */
            bool is_in_order = at > 0 && at == table->next_host_fault;
            if (!is_in_order)
                move.seconds += profile.host_fault_start;
            table->next_host_fault = at + 1;
        }
        page->written_by = (Work){0};
        if (is_write)
            page->residence = ON_HOST;
    }
    return move;
}

Move migration_prefetch(Migration *migration, ManagedRange range, bool to_device) {
    PageTable *table = table_of(migration, range.allocation);
    Move move = {.seconds = profile.prefetch_start * profile.prefetch_serial_share};
    for (size_t at = first_page(range); at <= last_page(range); at++) {
        Page *page = &table->pages[at];
        double bytes = bytes_in(range.allocation, at);
        if (to_device && page->residence == ON_HOST)
            bring_to_device(page, bytes, profile.prefetch_up_bandwidth, &move);
        else if (!to_device && page->residence == ON_DEVICE)
            bring_to_host(page, bytes, profile.prefetch_down_bandwidth, &move);
        /* A prefetch that is not ordered after the page's writer may run first, and the writer then
         * takes the page back. So only an ordered one is sure to bring the result to the host. */
        if (!to_device && page->written_by.position <=
                              stream_clock_at(&migration->running->after, page->written_by.stream))
            page->written_by = (Work){0};
    }
    /* The driver prepares each block while the one before is copied, so the first is not hidden. */
    move.preparing = profile.prefetch_start * (1 - profile.prefetch_serial_share) +
                     MIN_OF(move.bytes, DRIVER_BLOCK_BYTES) / profile.prefetch_up_bandwidth;
    move.seconds += move.preparing;
    return move;
}

Move migration_advise(Migration *migration, ManagedRange range, PageAdvice advice, bool holds) {
    PageTable *table = table_of(migration, range.allocation);
    Move move = {.seconds = profile.small_call};
    for (size_t at = first_page(range); at <= last_page(range); at++) {
        Page *page = &table->pages[at];
        bool takes_work = holds && !(page->advice & advice) && page->residence == ON_HOST;
        if (takes_work && advice != ADVICE_PREFERS_HOST)
            add(&move, bytes_in(range.allocation, at),
                advice == ADVICE_READ_MOSTLY ? profile.read_mostly_bandwidth
                                             : profile.mapping_bandwidth);
        page->advice = (uint8_t)(holds ? page->advice | advice : page->advice & ~advice);
        if (advice == ADVICE_ACCESSED_BY_DEVICE)
            page->is_mapped = holds;
    }
    return move;
}

uint64_t migration_results_on_device(const Migration *migration, const Memory *memory) {
    Allocation *const *all = memory->sorted.items;
    double bytes = 0;
    for (size_t i = 0; i < memory->sorted.count; i++) {
        const PageTable *table = memory_shadows(all[i], migration->observer.slot).fixed.bytes;
        for (size_t at = 0; table && at < page_count(all[i]); at++)
            bytes += table->pages[at].written_by.position ? bytes_in(all[i], at) : 0;
    }
    return (uint64_t)bytes;
}

static void release(Observer *self) {
    free(((Migration *)self)->in_use.items);
}

Migration *migration_create(void) {
    Observer hooks = {.task_begins = on_task, .access = on_access, .release = release};
    return alloc_copy(&(Migration){hooks}, sizeof(Migration));
}
