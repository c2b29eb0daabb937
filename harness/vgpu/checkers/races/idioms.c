/* The one table of races that practice tolerates. None costs marks, and any other race is an error.
 *
 * An idiom belongs here if textbooks or NVIDIA's samples use it, and if the answer is the same
 * whichever access comes first. It draws a warning if the same accesses are also a known mistake.
 *
 * Three more idioms excuse no pair of accesses, but add order that the PTX ISA does not promise:
 * - No fence on the reader's side: see idiom_needs_no_acquire.
 * - Fence before the barrier. Every thread fences, all meet at a barrier, a __syncwarp or a
 *   shuffle, and one raises the flag. What one has acquired reaches the others in the same way.
 * - Exit as arrival. A thread that has exited counts as having reached the barrier. */
#include "vgpu/checkers/races/idioms.h"

static bool is_load(const Side *side) {
    return !(side->traits & SITE_WRITES);
}

static bool is_on_device(const Side *side) {
    return !(side->traits & (SITE_HOST | SITE_COPY));
}

static bool is_store(const Side *side) {
    return site_kind(side->traits) == ACCESS_STORE && is_on_device(side);
}

static bool is_plain_load(const Side *side) {
    return is_load(side) && !(side->traits & SITE_STRONG) && is_on_device(side);
}

/* Two sides of which just one is a load. */
static const Side *load_of(const Conflict *conflict) {
    return is_load(&conflict->earlier) ? &conflict->earlier : &conflict->current;
}

static const Side *write_of(const Conflict *conflict) {
    return is_load(&conflict->earlier) ? &conflict->current : &conflict->earlier;
}

static bool is_load_and_store(const Conflict *conflict) {
    return is_load(load_of(conflict)) && is_on_device(load_of(conflict)) &&
           is_store(write_of(conflict));
}

static bool is_plain_load_and_strong_write(const Conflict *conflict) {
    return is_plain_load(load_of(conflict)) && (write_of(conflict)->traits & SITE_STRONG);
}

/* ---- Stores that change nothing. */

/* Two such stores lose an update even when they store the same. */
static bool is_update(const Side *side) {
    return (side->traits & VALUE_ACCUMULATES) ||
           ((side->traits & VALUE_FROM_OLD) && (side->traits & VALUE_VARIES));
}

static bool stores_same_value(const Conflict *conflict) {
    const Side *earlier = &conflict->earlier;
    const Side *current = &conflict->current;
    return is_store(earlier) && is_store(current) && (current->record.flags & RECORD_SILENT) &&
           !is_update(earlier) && !is_update(current);
}

/* Whether the two stores took their values from different elements. */
static bool stores_own_data(const Conflict *conflict) {
    uint32_t both = conflict->earlier.traits & conflict->current.traits;
    if (!conflict->is_same_grid)
        return (both & VALUE_VARIES) && (conflict->current.record.flags & RECORD_ALL_ZERO);
    return ((both & VALUE_THREAD_DATA) && conflict->earlier.thread != conflict->current.thread) ||
           ((both & VALUE_BLOCK_DATA) && !conflict->is_same_block);
}

/* Such as `found = 1;` by many threads. */
static bool is_equal_stores(const Conflict *conflict) {
    return stores_same_value(conflict) && !stores_own_data(conflict);
}

static bool is_equal_data(const Conflict *conflict) {
    return stores_same_value(conflict) && !(conflict->current.record.flags & RECORD_ALL_ZERO);
}

/* A thread loads a value that it stored itself, while others store the same value. */
static bool is_reading_back(const Conflict *conflict) {
    bool store_came_first = is_load(&conflict->current);
    return is_load_and_store(conflict) && (load_of(conflict)->record.flags & RECORD_READS_BACK) &&
           (store_came_first || (conflict->current.record.flags & RECORD_SILENT));
}

/* Where a whole warp stores zeros over zeros, it is the data that hides the race. */
static bool is_unchanged_store(const Conflict *conflict) {
    const Side *store = write_of(conflict);
    return is_load_and_store(conflict) && !(store->traits & VALUE_ACCUMULATES) &&
           (store->record.flags & (RECORD_SILENT | RECORD_ALL_ZERO)) == RECORD_SILENT;
}

/* Such as `x = max(x, v);` where x stays as it was. */
static bool is_writing_back(const Conflict *conflict) {
    return is_unchanged_store(conflict) && (write_of(conflict)->traits & VALUE_FROM_OLD);
}

/* Such as `if (!visited[i]) visited[i] = 1;`. */
static bool is_test_before_setting(const Conflict *conflict) {
    uint32_t load = load_of(conflict)->traits;
    uint32_t store = write_of(conflict)->traits;
    if (!is_load_and_store(conflict) || (load & USE_WAITS) ||
        (store & (VALUE_VARIES | VALUE_ACCUMULATES)))
        return false;
    if (store & VALUE_FROM_OLD)
        return load & THEN_STORE_THERE;
    return (store & VALUE_ONLY_SETS) && !(load & USE_STORED);
}

/* ---- Plain accesses among atomics. */

/* A seed is the plain load that starts a compare-and-swap loop: if it is stale, the swap fails and
 * tries again. Unoptimised code passes a seed through the stack, where it cannot be followed. */
static bool is_seed(const Conflict *conflict) {
    const Side *load = load_of(conflict);
    uint32_t write = write_of(conflict)->traits;
    bool may_be_seed = (load->traits & USE_UNKNOWN) && (load->traits & THEN_ATOMIC) &&
                       (write & SITE_SWAPS) && (write & USE_ANY);
    return is_load(load) && (write & SITE_STRONG) && ((load->traits & USE_EXPECTED) || may_be_seed);
}

/* Such as `if (v > *best) atomicMax(best, v);`. */
static bool is_guard(const Conflict *conflict) {
    uint32_t load = load_of(conflict)->traits;
    bool takes_total =
        (write_of(conflict)->traits & SITE_COUNTS) && (load & (USE_STORED | USE_OPERAND));
    return is_plain_load_and_strong_write(conflict) && (load & THEN_ATOMIC_THERE) && !takes_total;
}

/* As in a relaxation of shortest paths, or a search for a root. A loop that waits for a plain load
 * to change may never load it again, unless it is following links. */
static bool is_stale_input(const Conflict *conflict) {
    uint32_t load = load_of(conflict)->traits;
    uint32_t write = write_of(conflict)->traits;
    bool is_waiting = (load & USE_WAITS) && !(load & USE_ADDRESS);
    return is_plain_load_and_strong_write(conflict) && conflict->is_same_grid &&
           (write & SITE_UPDATES) && !(write & SITE_COUNTS) && (load & THEN_ATOMIC) &&
           !(load & USE_STORED) && !is_waiting;
}

static bool is_store_among_atomics(const Conflict *conflict) {
    bool atomic_came_first = conflict->earlier.traits & SITE_UPDATES;
    const Side *atomic = atomic_came_first ? &conflict->earlier : &conflict->current;
    const Side *plain = atomic_came_first ? &conflict->current : &conflict->earlier;
    if (!(atomic->traits & SITE_UPDATES) || (atomic->traits & SITE_COUNTS) ||
        (plain->traits & SITE_STRONG) || !conflict->is_same_grid)
        return false;
    /* A label that only ever falls: a store that undoes an atomic delays the answer. */
    if (plain->traits & (THEN_STORE_THERE | VALUE_FROM_OLD))
        return !(atomic->traits & SITE_SWAPS);
    /* A flag or a lock is lowered. Shared memory's first store gives it its starting value. */
    return is_store(plain) && (atomic->traits & SITE_SWAPS) &&
           !(conflict->is_shared && (plain->record.flags & RECORD_INITIALISES));
}

/* ---- Accesses that are nearly ordered. */

static bool is_unfenced_lock(const Conflict *conflict) {
    return conflict->lacks_only_acquire;
}

static bool is_volatile_data(const Conflict *conflict) {
    return conflict->hazard == HAZARD_VOLATILE_DATA;
}

/* Whether host code's access is `volatile` cannot be seen. The other side may be a stream's host
 * function too. */
static bool is_flag_with_host(const Conflict *conflict) {
    bool host_came_first = conflict->earlier.traits & SITE_HOST;
    const Side *host = host_came_first ? &conflict->earlier : &conflict->current;
    const Side *device = host_came_first ? &conflict->current : &conflict->earlier;
    if (!(host->traits & SITE_HOST))
        return false;
    if (host->traits & USE_WAITS)
        return device->traits & (SITE_STRONG | SITE_HOST);
    if (!(device->traits & SITE_UPDATES) || (device->traits & SITE_SWAPS))
        return device->traits & SITE_STRONG;
    return !is_load(host) && (device->traits & USE_WAITS);
}

static const Idiom idioms[] = {
    {"lock with no fence after it", is_unfenced_lock,
     .warning = "a plain load may find an old value in the cache: call `__threadfence()` after "
                "taking the lock, as well as before dropping it"},
    {"equal stores", .fits = is_equal_stores},
    {"reading back", .fits = is_reading_back},
    {"writing back", .fits = is_writing_back},
    {"seed", .fits = is_seed},
    {"flag shared with the host", .fits = is_flag_with_host},
    {"equal data", is_equal_data,
     .warning = "both store the same value this time, but they load it from different elements: "
                "would it be the same with other data?"},
    {"test before setting", is_test_before_setting,
     .warning = "several threads may pass the test before any of them stores. That is harmless "
                "only if all store the same value, and it does not matter who was first"},
    {"unchanged store", is_unchanged_store,
     .warning = "the store leaves the value as it was this time. If other data would change it, "
                "put a barrier between"},
    {"guard", is_guard,
     .warning = "the plain load may find an old value. That is harmless if it is only used to skip "
                "an atomic that would change nothing. Otherwise use an atomic load, such as that "
                "of `cuda::atomic_ref`"},
    {"stale input", is_stale_input,
     .warning = "an atomic does not wait for the other threads' updates, so the load may find an "
                "old value. If it needs the final one, where must the block wait?",
     .explains_wrong_answer = true},
    {"plain store among atomics", is_store_among_atomics,
     .warning = "the plain store may undo an atomic that comes at the same time. If that matters, "
                "use an atomic here too, or store in an earlier launch"},
    {"volatile data", is_volatile_data,
     .warning = "`volatile` makes no thread wait, and orders no other memory: use a barrier, or a "
                "flag with `__threadfence()` before it is raised"},
};

const Idiom *idiom_of(const Conflict *conflict) {
    for (size_t i = 0; i < COUNT_OF(idioms); i++)
        if (idioms[i].fits(conflict))
            return &idioms[i];
    return NULL;
}

/* The CUDA guide's last block reads the other blocks' results with no fence after its ticket, and
 * the textbooks' scans do so after a flag. But a program that asks a load or a swap for
 * `memory_order_relaxed` gets just that. */
bool idiom_needs_no_acquire(uint32_t traits) {
    return !(traits & SITE_ORDERED) || (traits & SITE_COUNTS);
}
