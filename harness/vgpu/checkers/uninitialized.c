/* Finds a read of device, managed, pinned or shared memory that nothing has written.
 *
 * Method. Shadow memory has one flag for each word. A store sets it, and a copy carries it from the
 * source to the destination. A load whose words all have clear flags is reported. downloads.c
 * follows the flags into the host's own memory.
 *
 * A false alarm costs an honest student, so every doubt counts as written: a word that is partly
 * written, padding in a struct that is only copied, and memory that the host may have filled where
 * the hooks cannot see. */
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

typedef struct {
    Checker checker;
    Downloads *downloads;
} Uninitialized;

static size_t words_of(const Allocation *allocation) {
    return (allocation->size + 3) / 4;
}

static bool is_zero(const uint8_t *bytes, uint64_t start, uint64_t end) {
    return start >= end ||
           (!bytes[start] && memcmp(bytes + start, bytes + start + 1, end - start - 1) == 0);
}

/* Whether the allocation is all zero, apart from what the access has just stored. */
static bool is_blank(const Access *access) {
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    FOR_EACH_LANE(lane, access->lanes) {
        low = MIN_OF(low, access->offsets[lane]);
        high = MAX_OF(high, access->offsets[lane] + access->size);
    }
    return is_zero(access->storage, 0, access->kind == ACCESS_LOAD ? high : low) &&
           is_zero(access->storage, high, access->allocation->size);
}

/* A lab's arrays have names, and the judge fills them unseen. */
static bool is_followed(const Allocation *allocation) {
    if (allocation->kind == MEMORY_PINNED)
        return !allocation->name[0];
    return !allocation->is_static &&
           (allocation->kind <= MEMORY_HEAP || allocation->kind == MEMORY_MANAGED);
}

/* Pinned memory that is no longer poison has been filled in some way that cannot be seen. */
static void note_unseen_writes(const Allocation *pinned, uint8_t *flags, uint64_t first,
                               uint64_t count) {
    for (uint64_t word = first; word < first + count; word++) {
        bool is_partial = 4 * word + 4 > pinned->size;
        if (!flags[word])
            flags[word] = is_partial || memcmp(pinned->storage + 4 * word, &POISON, 4) != 0;
    }
}

/* Variables start as zero, and host code may fill its own memory in ways that cannot be seen. So
 * managed memory is followed only if its first use is a kernel's, and finds nothing in it. */
static uint8_t *flags_of(const Observer *self, Allocation *allocation, const Access *access) {
    if (!allocation || !is_followed(allocation))
        return NULL;
    bool is_new = !memory_shadows(allocation, self->slot).fixed.bytes;
    uint8_t *flags = memory_shadow(allocation, self->slot, words_of(allocation));
    if (is_new && allocation->kind == MEMORY_MANAGED && !(access && is_blank(access)))
        memset(flags, 1, words_of(allocation));
    return flags;
}

/* Most shared arrays are filled whole and then only read, and need no look at each lane's flag. */
typedef struct {
    /* Each has a bit for each of the first 64 arrays. */
    uint64_t full;     /* all of it has been written */
    uint64_t searched; /* it has been tested for that since the latest barrier */
    uint8_t flags[];
} SharedFlags;

static SharedFlags *shared_flags_of(const Observer *self, Block *block) {
    return observer_state(&block->states, self->slot,
                          sizeof(SharedFlags) + block->shared_bytes / 4);
}

static void on_block_begins(Observer *self, Block *block) {
    memset(shared_flags_of(self, block), 0, sizeof(SharedFlags) + block->shared_bytes / 4);
}

static void on_barrier(Observer *self, Block *block) {
    shared_flags_of(self, block)->searched = 0;
}

/* Null if the whole of the array has been written. */
static uint8_t *flags_of_shared(const Observer *self, const Access *access) {
    Block *block = access->warp->block;
    SharedFlags *shared = shared_flags_of(self, block);
    size_t index = (size_t)(access->shared - block->grid->kernel->footprint->shared.items);
    uint64_t bit = index < 64 ? (uint64_t)1 << index : 0;
    if (access->kind != ACCESS_STORE && (bit & ~(shared->searched | shared->full))) {
        const Variable *variable = access->shared->variable;
        uint64_t size = variable->is_extern ? block->grid->dynamic_shared : variable->size;
        shared->searched |= bit;
        if (!memchr(shared->flags + access->shared->offset / 4, 0, (size + 3) / 4))
            shared->full |= bit;
    }
    return shared->full & bit ? NULL : shared->flags;
}

static const char *help_for(const Access *access, const uint8_t *flags) {
    const Allocation *allocation = access->allocation;
    if (!allocation)
        return "shared memory does not start as zero: does a thread fill this element, and is it "
               "sure to have done so by now?";
    if (allocation->kind == MEMORY_PINNED)
        return "new pinned memory is not zero: did the host fill all of it?";
    if (allocation->is_array)
        return "a new array is not zero: was all of it copied? A 2D copy's width is in bytes";
    if (allocation->pitch)
        return "rows are padded: row y starts at `(char *)start + y * pitch`, and a copy's width "
               "is in bytes";
    const uint8_t *gap = memchr(flags, 0, words_of(allocation));
    size_t elements = allocation->size * access->instruction->vector / access->size;
    if (gap > flags && (size_t)(gap - flags) == (elements + 3) / 4)
        return "only as many bytes were written as there are elements: a copy's size is in bytes";
    return "new device memory is not zero: was all of it uploaded, or set?";
}

static void report(const Observer *self, const Access *access, const uint8_t *flags,
                   unsigned lane) {
    const Allocation *allocation = access->allocation;
    Finding *finding =
        report_begin(report_of(self), FINDING_UNINITIALIZED_READ,
                     origin_at(warp_location(access->warp, access->instruction)),
                     allocation && !allocation->name[0] ? allocation->made : (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message, "%s is %s before anything has written it",
              describe_accessed(access, access->offsets[lane]).text,
              describe_participle(access->kind));
    SET_FIELD(finding->place.label, "%s %s here", describe_thread(access->warp, lane).text,
              describe_verb(access->kind));
    SET_FIELD(finding->other.label, "allocated here");
    SET_FIELD(finding->note, "%s", describe_block(access->warp->block).text);
    SET_FIELD(finding->help, "%s", help_for(access, flags));
    report_send(report_of(self), finding);
}

/* Unoptimised code copies a struct word by word, the padding before an 8-byte member included. */
static bool is_padding(const Access *access, const uint8_t *flag, unsigned lane) {
    return (access->instruction->flags & FLAG_ONLY_COPIED) &&
           !type_is_float(access->instruction->type) && access->offsets[lane] % 8 >= 4 && flag[-1];
}

static bool is_filled_unseen(const Access *access, unsigned lane) {
    if (!access->allocation || !allocation_is_on_host(access->allocation))
        return false;
    uint64_t found = access->kind == ACCESS_ATOMIC ? access->previous[lane] : 0;
    if (access->kind == ACCESS_LOAD)
        memcpy(&found, access->storage + access->offsets[lane], MIN_OF(access->size, 8U));
    if (access->allocation->kind == MEMORY_PINNED)
        return access->size < 4 || (uint32_t)found != POISON;
    return found != 0;
}

/* CUB's merges fetch the next key before they know that there is one. A library's kernel has its
 * shared memory to itself, so such a read is never the user's mistake. */
static bool is_librarys_own(const Access *access) {
    return !access->allocation && access->warp->block->grid->kernel->is_from_header;
}

static bool all_are_written(const Access *access, const uint8_t *flags) {
    if (access->is_dense) {
        uint64_t first = access->offsets[0] / 4;
        uint64_t last = (access->offsets[WARP_SIZE - 1] + access->size - 1) / 4;
        return !memchr(flags + first, 0, last - first + 1);
    }
    uint8_t all = access->size <= 4 || access->kind == ACCESS_LOAD;
    FOR_ALL_LANES(lane)
        all &= flags[access->offsets[lane] / 4];
    return all;
}

static void on_access(Observer *self, const Access *access) {
    uint8_t *flags = access->allocation ? flags_of(self, access->allocation, access)
                                        : flags_of_shared(self, access);
    if (!flags || all_are_written(access, flags))
        return;
    size_t words = (access->size + 3) / 4;
    if (access->kind == ACCESS_STORE && access->is_dense && access->size >= 4) {
        memset(flags + access->offsets[0] / 4, 1, words * WARP_SIZE);
        return;
    }
    bool reads = access->kind == ACCESS_LOAD ||
                 (access->kind == ACCESS_ATOMIC && access->instruction->mode != MODE_EXCH);
    FOR_EACH_LANE(lane, access->lanes) {
        uint8_t *first = flags + access->offsets[lane] / 4;
        bool reads_unwritten = reads && !*first && !memchr(first, 1, words);
        if (reads_unwritten && !is_padding(access, first, lane) &&
            !is_filled_unseen(access, lane) && !is_librarys_own(access))
            report(self, access, flags, lane);
        for (size_t i = 0; access->kind != ACCESS_LOAD && i < words; i++)
            first[i] = 1;
    }
}

static void check_operand(const Observer *self, const Transfer *read) {
    Allocation *allocation = read->allocation;
    uint8_t *flags = flags_of(self, allocation, NULL);
    if (!flags)
        return;
    size_t first = read->offset / 4;
    size_t count = (read->offset + read->size + 3) / 4 - first;
    if (allocation->kind == MEMORY_PINNED)
        note_unseen_writes(allocation, flags, first, count);
    const uint8_t *gap = memchr(flags + first, 0, count);
    if (!gap)
        return;
    Origin made = allocation->name[0] ? (Origin){0} : allocation->made;
    Finding *finding =
        report_begin(report_of(self), FINDING_UNINITIALIZED_READ, *read->origin, made);
    if (!finding)
        return;
    SET_FIELD(finding->message, "`%s` reads its `%s` before anything has written it", read->routine,
              read->operand);
    SET_FIELD(finding->other.label, "allocated here");
    SET_FIELD(finding->note, "first seen at byte %zu of %s", 4 * (size_t)(gap - flags),
              describe_allocation(allocation).text);
    SET_FIELD(finding->help,
              "new memory is not zero: was all of it uploaded, or set? Unless beta is "
              "0, the output is read too");
    report_send(report_of(self), finding);
}

static void note_download(Observer *self, const Transfer *transfer) {
    size_t first = transfer->offset / 4;
    uint8_t *flags = flags_of(self, transfer->allocation, NULL);
    if (flags && transfer->allocation->kind == MEMORY_PINNED)
        note_unseen_writes(transfer->allocation, flags, first, transfer->size / 4);
    const uint8_t *copied = flags && transfer->offset % 4 == 0 ? flags + first : NULL;
    downloads_note(((Uninitialized *)self)->downloads, transfer->destination, transfer->size,
                   copied, *transfer->origin);
}

/* The destination takes the source's flags if those are known, and otherwise counts as written. */
static void note_written(const Observer *self, const Transfer *transfer) {
    size_t first = transfer->offset / 4;
    uint8_t *flags = flags_of(self, transfer->allocation, NULL);
    if (!flags)
        return;
    bool is_from_pinned = transfer->source && transfer->source->kind == MEMORY_PINNED;
    bool has_flags =
        is_from_pinned || (transfer->source && !allocation_is_on_host(transfer->source));
    uint8_t *source = has_flags ? flags_of(self, transfer->source, NULL) : NULL;
    if (source && is_from_pinned)
        note_unseen_writes(transfer->source, source, transfer->source_offset / 4,
                           transfer->size / 4);
    size_t count = (transfer->offset + transfer->size + 3) / 4 - first;
    if (source && (transfer->offset | transfer->source_offset | transfer->size) % 4 == 0)
        memmove(flags + first, source + transfer->source_offset / 4, count);
    else
        memset(flags + first, 1, count);
}

static void on_transfer(Observer *self, const Transfer *transfer) {
    if (transfer->routine && !transfer->is_write)
        check_operand(self, transfer);
    if (transfer->destination)
        note_download(self, transfer);
    if (transfer->is_write)
        note_written(self, transfer);
}

void uninitialized_check_pinned(Observer *checker, Allocation *pinned, uint64_t offset,
                                uint64_t size, uint64_t host_code) {
    const uint8_t *flags = flags_of(checker, pinned, NULL);
    if (!flags || flags[offset / 4])
        return;
    Finding *finding = report_begin(report_of(checker), FINDING_UNINITIALIZED_READ,
                                    origin_of_code(host_code), pinned->made);
    if (!finding)
        return;
    SET_FIELD(finding->message, "the host reads %s, and nothing wrote it",
              describe_element(pinned, (int64_t)offset, (uint32_t)size).text);
    SET_FIELD(finding->other.label, "allocated here");
    SET_FIELD(finding->help, "new pinned memory is not zero: was a kernel or a copy meant to fill "
                             "it, and does that reach this far?");
    report_send(report_of(checker), finding);
}

Observer *uninitialized_checker_create(Report *report, Downloads *downloads) {
    Observer hooks = {.block_begins = on_block_begins,
                      .barrier = on_barrier,
                      .access = on_access,
                      .transfer = on_transfer};
    Uninitialized *state = checker_create(sizeof *state, hooks, report);
    state->downloads = downloads;
    return &state->checker.observer;
}
