/* Sees what host code reads and writes. Compiling with -fsanitize=thread makes it call these hooks,
 * and the linker's --wrap brings memcpy and its kin here. ThreadSanitizer itself is not linked.
 *
 * The hooks have four jobs:
 * 1. They count every access, for the model of the host's time.
 * 2. They list, in the Mailbox, the accesses to memory that kernels can use too. Neighbouring
 *    accesses are joined, and the device reads the list at the next request.
 * 3. They notice a loop that polls such memory. The device defers its work until the program waits,
 *    so it must be told that this is a wait.
 * 4. They tell the device when the host reads poison: a result that no kernel may have written. */
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "vgpu/cudart/cudart.h"
#include "vgpu/exec/memory.h"

enum {
    ENTRIES_SEARCHED = 4, /* a loop may go through this many arrays, and still join neighbours */
    READS_BEFORE_POLLING = 16,    /* of one address, in a row */
    ROUNDS_BEFORE_POLLING = 1024, /* of a loop that reads several addresses */
    LARGEST_VALUE = 16,           /* bytes, as in a float4 */
    ACCESSES_BETWEEN_CLOCK_CHECKS = 1 << 22,
    SLOW_SECONDS = 5,
};

/* Each thread counts for itself, so that none is lost and no hook needs an atomic instruction. */
typedef struct Counts {
    volatile uint64_t accesses, copied;
    struct Counts *next;
    char padding[64]; /* keeps another thread's out of its cache line */
} Counts;

static _Atomic(Counts *) all_counts;
static _Thread_local Counts *thread_counts __attribute__((tls_model("initial-exec")));

__attribute__((noinline)) static Counts *add_counts(void) {
    Counts *counts = alloc_zeroed(1, sizeof *counts);
    counts->next = all_counts;
    while (!atomic_compare_exchange_weak(&all_counts, &counts->next, counts)) {
    }
    return counts;
}

static inline Counts *own_counts(void) {
    if (!thread_counts)
        thread_counts = add_counts();
    return thread_counts;
}

/* The device says how far a slow kernel has come, but hears nothing while host code runs. */
__attribute__((noinline, cold)) static void say_if_slow(void) {
    static atomic_flag has_spoken = ATOMIC_FLAG_INIT;
    if (device_link.is_runner || clock() / CLOCKS_PER_SEC < SLOW_SECONDS ||
        atomic_flag_test_and_set(&has_spoken))
        return;
    fprintf(stderr,
            "note: the program's host code has run for %d s\nhelp: host code is slow because it is "
            "checked for mistakes. With `--unchecked` it runs at full speed\n",
            SLOW_SECONDS);
}

static inline void count_access(void) {
    if (++own_counts()->accesses % ACCESSES_BETWEEN_CLOCK_CHECKS == 0)
        say_if_slow();
}

/* A walk of the stack is slow, so it is made only for an access that could move a managed page:
 * the first to each. These are the pages seen since the last request. */
static uint64_t pages_seen[256];

/* The search for a loop that keeps going over the same places, since the latest call of CUDA. */
static struct { uint64_t address, reads, window, rounds; } cycle;

void host_access_count(Request *request) {
    if (request->operation >= REQUEST_NOTHING)
        memset(&cycle, 0, sizeof cycle);
    static uint64_t accesses_sent, copied_sent;
    uint64_t accesses = 0, copied = 0;
    for (const Counts *counts = all_counts; counts; counts = counts->next) {
        accesses += counts->accesses;
        copied += counts->copied;
    }
    request->host_accesses = accesses - accesses_sent;
    request->host_copied = copied - copied_sent;
    accesses_sent = accesses;
    copied_sent = copied;
    if (device_link.mailbox->access_count > 0)
        memset(pages_seen, 0, sizeof pages_seen);
}

static bool is_first_in_page(uint64_t address) {
    uint64_t page = address / ARENA_UNIT;
    uint64_t *seen = &pages_seen[page % COUNT_OF(pages_seen)];
    bool is_first = *seen != page;
    *seen = page;
    return is_first;
}

static bool join_earlier(const HostAccess *access) {
    Mailbox *mailbox = device_link.mailbox;
    uint64_t count = mailbox->access_count;
    /* A release must stay after the accesses that it releases. */
    uint64_t searched = access->is_atomic ? 1 : ENTRIES_SEARCHED;
    for (uint64_t back = 1; back <= MIN_OF(count, searched); back++) {
        HostAccess *earlier = &mailbox->accesses[count - back];
        uint64_t offset = access->address - earlier->address;
        if (earlier->place.frames[0] == access->place.frames[0] &&
            earlier->is_write == access->is_write && offset <= earlier->size) {
            earlier->size = MAX_OF(earlier->size, offset + access->size);
            return true;
        }
    }
    return false;
}

static void list_access(HostAccess access) {
    Mailbox *mailbox = device_link.mailbox;
    if (host_functions_are_heard())
        link_ask(&(Request){REQUEST_TAKE_ACCESSES}, NULL, NULL, 0);
    if (join_earlier(&access))
        return;
    if (mailbox->access_count >= MAILBOX_ACCESSES)
        link_ask(&(Request){REQUEST_TAKE_ACCESSES}, NULL, NULL, 0);
    if (is_first_in_page(access.address))
        access.place = place_here();
    mailbox->accesses[mailbox->access_count++] = access;
}

/* The latest read of that address that the device has not heard of yet; null if there is none. */
static HostAccess *listed_read(uint64_t address) {
    Mailbox *mailbox = device_link.mailbox;
    uint64_t count = MIN_OF(mailbox->access_count, (uint64_t)MAILBOX_ACCESSES);
    for (uint64_t back = 1; back <= MIN_OF(count, (uint64_t)ENTRIES_SEARCHED); back++) {
        HostAccess *access = &mailbox->accesses[count - back];
        if (!access->is_write && address - access->address < access->size)
            return access;
    }
    return NULL;
}

/* A read that a compare-and-swap follows is its seed, which the race checker tolerates. */
static void note_swap(const void *start) {
    if (!regions_may_hold(NUMBER(start)))
        return;
    link_lock_for_hook();
    HostAccess *read = listed_read(NUMBER(start));
    if (read)
        read->is_seed = true;
    link_unlock();
}

/* Brent's method of finding a cycle: one address is kept, for twice as long each time, and the
 * returns to it are counted. */
static bool completes_rounds(uint64_t address) {
    if (address == cycle.address) {
        cycle.reads = 0;
        return ++cycle.rounds % ROUNDS_BEFORE_POLLING == 0;
    }
    if (++cycle.reads > cycle.window) {
        cycle.window = MIN_OF(2 * cycle.window + 1, (uint64_t)MAILBOX_ACCESSES);
        cycle.address = address;
        cycle.reads = cycle.rounds = 0;
    }
    return false;
}

/* The device defers its work, so a host that polls a flag would wait for ever. After enough reads
 * of one place, the device is asked to run its queue. */
static void watch_for_polling(uint64_t address, size_t size) {
    static _Thread_local uint64_t latest;
    static _Thread_local unsigned reads;
    reads = address == latest ? reads + 1 : 0;
    latest = address;
    if (size > sizeof(uint64_t) || !device_link.reply.has_queued_work)
        return;
    if (reads < READS_BEFORE_POLLING) {
        if (completes_rounds(address))
            link_ask(&(Request){REQUEST_POLL_MEMORY}, NULL, NULL, 0);
        return;
    }
    HostAccess *read = listed_read(address);
    if (read && read->size == size)
        read->is_poll = true;
    link_ask(&(Request){REQUEST_POLL_MEMORY, .address = address, .size = size}, NULL, NULL, 0);
}

/* ---- Atomic operations. A load races with nothing that it could be waiting for, and is not
 * listed. A write is, so that a kernel which finds it is ordered after the host. */

static void note_atomic_read(const void *start, size_t size) {
    if (device_link.reply.has_host_functions)
        host_functions_note_access(NUMBER(start), size, false);
    if (!regions_may_hold(NUMBER(start)))
        return;
    link_lock_for_hook();
    if (regions_find(NUMBER(start)).high)
        watch_for_polling(NUMBER(start), size);
    link_unlock();
}

static void note_atomic_write(const void *start, size_t size, const void *code) {
    if (device_link.reply.has_host_functions)
        host_functions_note_access(NUMBER(start), size, true);
    if (!regions_may_hold(NUMBER(start)))
        return;
    link_lock_for_hook();
    if (regions_find(NUMBER(start)).high)
        list_access(
            (HostAccess){NUMBER(start), size, true, place_of_call(code), .is_atomic = true});
    link_unlock();
}

/* ---- Plain accesses. */

static bool note_shared(uint64_t address, size_t size, bool is_write, const void *code) {
    link_lock_for_hook();
    bool is_shared = regions_find(address).high;
    if (is_shared) {
        if (!is_write)
            watch_for_polling(address, size);
        list_access((HostAccess){address, size, is_write, place_of_call(code)});
    }
    link_unlock();
    return is_shared;
}

static bool is_in_poison(uint64_t address) {
    return memcmp(pointer_at(address / sizeof POISON * sizeof POISON), &POISON, sizeof POISON) == 0;
}

/* Host code may have stored to the words since their download, and then they are not poison. */
static void check_download(uint64_t address, size_t size, const void *code) {
    if (!is_in_poison(address) || !is_in_poison(address + size - 1))
        return;
    Request request = {REQUEST_READ_POISON, .address = address, .size = size,
                       .place = place_of_call(code)};
    link_ask(&request, NULL, NULL, 0);
}

/* A loop may read a great deal of poison, and one finding says enough. So a line that has just
 * asked the device does not ask again. */
static void check_pinned(uint64_t address, size_t size, const void *code) {
    static const void *asked_from;
    if (code == asked_from || !is_in_poison(address))
        return;
    asked_from = code;
    check_download(address, size, code);
}

static inline bool may_be_unwritten(uint64_t address) {
    return address < device_link.reply.unwritten_high && address >= device_link.reply.unwritten_low;
}

/* False unless it is memory that kernels can use. */
static inline bool note_use(const void *start, size_t size, bool is_write, const void *code) {
    return regions_may_hold(NUMBER(start)) && size > 0 &&
           note_shared(NUMBER(start), size, is_write, code);
}

/* A read of a larger struct may be a mere copy of members that were never set. */
static inline void note(const void *start, size_t size, bool is_write, const void *code) {
    bool is_shared = note_use(start, size, is_write, code);
    if (device_link.reply.has_host_functions)
        host_functions_note_access(NUMBER(start), size, is_write);
    if (is_write || size == 0 || size > LARGEST_VALUE)
        return;
    if (may_be_unwritten(NUMBER(start)))
        check_download(NUMBER(start), size, code);
    else if (is_shared)
        check_pinned(NUMBER(start), size, code);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of declarations. */
#define HOOK(name, size, is_write, ...)                                                            \
    EXPORT_AS("__tsan_" #name, void, hook_##name, __VA_ARGS__) {                                   \
        count_access();                                                                            \
        note(start, size, is_write, __builtin_return_address(0));                                  \
    }

#define SIZED_HOOKS(size)                                                                          \
    HOOK(read##size, size, false, const void *start)                                               \
    HOOK(write##size, size, true, const void *start)                                               \
    HOOK(unaligned_read##size, size, false, const void *start)                                     \
    HOOK(unaligned_write##size, size, true, const void *start)

#define IDLE_HOOK(name)                                                                            \
    EXPORT_AS("__tsan_" #name, void, hook_##name, void) {                                          \
    }

/* The compiler replaces atomic operations with calls too, so these must carry them out. */
#define UPDATE_HOOK(bits, name, builtin)                                                           \
    EXPORT_AS("__tsan_atomic" #bits "_" #name, uint##bits##_t, hook_##name##bits,                  \
              uint##bits##_t *at, uint##bits##_t value) {                                          \
        note_atomic_read(at, sizeof *at);                                                          \
        note_atomic_write(at, sizeof *at, __builtin_return_address(0));                            \
        return builtin(at, value, __ATOMIC_SEQ_CST);                                               \
    }

#define SWAP_HOOK(bits, strength)                                                                  \
    EXPORT_AS("__tsan_atomic" #bits "_compare_exchange_" #strength, int, hook_##strength##bits,    \
              uint##bits##_t *at, uint##bits##_t *expected, uint##bits##_t value) {                \
        note_swap(at);                                                                             \
        note_atomic_read(at, sizeof *at);                                                          \
        note_atomic_write(at, sizeof *at, __builtin_return_address(0));                            \
        return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,           \
                                           __ATOMIC_SEQ_CST);                                      \
    }

#define ATOMIC_HOOKS(bits)                                                                         \
    EXPORT_AS("__tsan_atomic" #bits "_load", uint##bits##_t, hook_load##bits,                      \
              const uint##bits##_t *at) {                                                          \
        note_atomic_read(at, sizeof *at);                                                          \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                              \
    }                                                                                              \
    EXPORT_AS("__tsan_atomic" #bits "_store", void, hook_store##bits, uint##bits##_t *at,          \
              uint##bits##_t value) {                                                              \
        note_atomic_write(at, sizeof *at, __builtin_return_address(0));                            \
        __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                             \
    }                                                                                              \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                               \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                               \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                               \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                               \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                 \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                               \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)                                             \
    SWAP_HOOK(bits, strong)                                                                        \
    SWAP_HOOK(bits, weak)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(readability-non-const-parameter): clang-tidy does not see the builtins write. */
SIZED_HOOKS(1)
SIZED_HOOKS(2)
SIZED_HOOKS(4)
SIZED_HOOKS(8)
SIZED_HOOKS(16)
HOOK(read_range, size, false, const void *start, size_t size)
HOOK(write_range, size, true, const void *start, size_t size)
IDLE_HOOK(func_entry)
IDLE_HOOK(func_exit)
IDLE_HOOK(vptr_read)
IDLE_HOOK(vptr_update)
IDLE_HOOK(atomic_signal_fence)
ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)
/* NOLINTEND(readability-non-const-parameter) */

EXPORT_AS("__tsan_atomic_thread_fence", void, hook_fence, void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* A null pointer here is the program's mistake, and must fault as its own. */
#define PASSES_NULL_ON __attribute__((no_sanitize("nonnull-attribute")))

PASSES_NULL_ON static void *fill_bytes(void *to, int value, size_t size, const void *code) {
    own_counts()->copied += size;
    note(to, size, true, code);
    return memset(to, value, size);
}

PASSES_NULL_ON static void *copy_bytes(void *to, const void *from, size_t size, const void *code) {
    own_counts()->copied += size;
    note(from, size, false, code);
    note(to, size, true, code);
    if (size > LARGEST_VALUE && may_be_unwritten(NUMBER(from)) &&
        memmem(from, size, &POISON, sizeof POISON))
        link_ask(&(Request){REQUEST_READ_POISON, .address = NUMBER(from), .size = size,
                            .handle = NUMBER(to)},
                 NULL, NULL, 0);
    return memmove(to, from, size);
}

EXPORT_AS("__wrap_memcpy", void *, wrap_memcpy, void *to, const void *from, size_t size) {
    return copy_bytes(to, from, size, __builtin_return_address(0));
}

EXPORT_AS("__wrap_memmove", void *, wrap_memmove, void *to, const void *from, size_t size) {
    return copy_bytes(to, from, size, __builtin_return_address(0));
}

EXPORT_AS("__wrap_memset", void *, wrap_memset, void *to, int value, size_t size) {
    return fill_bytes(to, value, size, __builtin_return_address(0));
}
