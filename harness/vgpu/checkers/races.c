/* Finds two accesses to the same bytes, one of them a write, that nothing orders. Each word keeps
 * its last write and one read; keeping so little can hide a race, but never invents one. */
#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/ordering.h"
#include "vgpu/checkers/stamps.h"

typedef struct {
    Stamp write;
    Stamp read; /* or an atomic, which reads too */
} Word;

static bool manners_conflict(Stamp a, Stamp b) {
    if (a.manner == MANNER_VOLATILE && b.manner == MANNER_VOLATILE)
        return a.thread / WARP_SIZE == b.thread / WARP_SIZE;
    return a.manner == MANNER_PLAIN || b.manner == MANNER_PLAIN;
}

/* Code that peeks before a compare-and-swap, or drops a lock, uses atomics itself; so may the
 * host, unseen. A plain access by anything else is not part of such a protocol. */
static bool is_part_of_protocol(Stamp a, Stamp b) {
    if (a.manner != MANNER_SIGNAL && b.manner != MANNER_SIGNAL)
        return false;
    Actor plain = ordering_actor(a.manner == MANNER_PLAIN ? a.tick : b.tick);
    return plain.is_host || (plain.kernel && plain.kernel->footprint->signals);
}

static bool conflicts(Stamp earlier, Stamp current) {
    return (earlier.bytes & current.bytes) && manners_conflict(earlier, current) &&
           !ordering_holds(earlier.tick, earlier.thread, current.thread) &&
           !is_part_of_protocol(earlier, current);
}

static void check(Race *race, Stamp earlier, bool earlier_writes, Stamp current, uint64_t offset) {
    if (!conflicts(earlier, current))
        return;
    race->earlier = earlier;
    race->earlier_kind = earlier.manner == MANNER_COUNTING ? ACCESS_ATOMIC
                         : earlier_writes                  ? ACCESS_STORE
                                                           : ACCESS_LOAD;
    race->current = current;
    race->offset = offset;
    race_report(race);
}

/* Ticks that settle most cases without asking: anything before `settled` is ordered, and so is the
 * running block's own work from `resumed` up to `barrier`. */
typedef struct {
    uint32_t settled, resumed, barrier;
} Horizon;

static inline bool is_open(Horizon horizon, Stamp stamp) {
    return stamp.tick >= horizon.settled &&
           (stamp.tick < horizon.resumed || stamp.tick >= horizon.barrier);
}

/* An open read is kept, since a write by the newer reader would not conflict with its own. */
static inline void note_read(Race *race, Horizon horizon, Word *word, Stamp stamp,
                             uint64_t offset) {
    if (is_open(horizon, word->write))
        check(race, word->write, true, stamp, offset);
    if (!is_open(horizon, word->read))
        word->read = stamp;
    else if (word->read.manner == MANNER_COUNTING)
        check(race, word->read, true, stamp, offset);
}

static inline void note_write(Race *race, Horizon horizon, Word *word, Stamp stamp,
                              uint64_t offset) {
    if (is_open(horizon, word->write))
        check(race, word->write, true, stamp, offset);
    if (is_open(horizon, word->read))
        check(race, word->read, false, stamp, offset);
    /* One block's atomics must not hide its own zeroing of the total from the other blocks'. */
    bool keeps_write = stamp.manner == MANNER_COUNTING && word->write.manner == MANNER_PLAIN &&
                       word->write.tick >= horizon.settled;
    *(keeps_write ? &word->read : &word->write) = stamp;
}

/* Threads may all store one value, and each may then read it back. */
static void note_same_value(Horizon horizon, Word *word, Stamp stamp) {
    if (stamp.manner == MANNER_PLAIN && is_open(horizon, word->write) &&
        conflicts(word->write, stamp))
        word->write = (Stamp){0};
}

static Manner manner_of(const Access *access) {
    const Instruction *instruction = access->instruction;
    if (access->kind == ACCESS_ATOMIC)
        return instruction->mode == MODE_ADD || instruction->mode == MODE_XOR ||
                       instruction->mode == MODE_INC || instruction->mode == MODE_DEC
                   ? MANNER_COUNTING
                   : MANNER_SIGNAL;
    if (instruction->flags & FLAG_VOLATILE)
        return access->space == SPACE_SHARED &&
                       !access->warp->block->grid->kernel->footprint->fences
                   ? MANNER_VOLATILE
                   : MANNER_SIGNAL;
    return instruction->flags & FLAG_RELAXED ? MANNER_SIGNAL : MANNER_PLAIN;
}

static void on_access(const Access *access) {
    Warp *warp = access->warp;
    Manner manner = manner_of(access);
    if (manner != MANNER_PLAIN && access->kind != ACCESS_STORE)
        ordering_acquire();
    Horizon horizon = {MAX_OF(now.block->settled, 1), now.block->resumed, now.block->barrier};
    Word *words = NULL;
    if (access->allocation) {
        words = memory_shadow(access->allocation, race_checker.slot, sizeof(Word));
    } else {
        words = observer_state(warp->block->states, race_checker.slot,
                               warp->block->shared_bytes / 4 * sizeof(Word));
        /* What an earlier block left in the shadow was about other memory. */
        horizon.settled = MAX_OF(horizon.settled, now.block->barrier);
    }
    Location location = warp_location(warp, access->instruction);
    Stamp stamp = {.tick = now.tick,
                   .bytes = 15,
                   .manner = manner & 3,
                   .site = location <= UINT16_MAX ? location & UINT16_MAX : 0};
    /* Threads that all add to one cell store the same sum, and all but one of them is lost. */
    uint32_t same_value = access->instruction->flags & FLAG_UPDATE ? 0 : access->unchanged;
    Race race;
    race.current_kind = access->kind;
    race.access = access;
    race.transfer = NULL;
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = access->offsets[lane];
        stamp.thread = (warp->first_thread + lane) & (DEVICE_BLOCK_THREADS - 1);
        if (access->size < 4)
            stamp.bytes = (((1U << access->size) - 1) << offset % 4) & 15;
        for (uint64_t at = offset; at < offset + access->size; at += 4) {
            if (access->kind == ACCESS_LOAD)
                note_read(&race, horizon, &words[at / 4], stamp, at);
            else if (same_value >> lane & 1)
                note_same_value(horizon, &words[at / 4], stamp);
            else
                note_write(&race, horizon, &words[at / 4], stamp, at);
        }
    }
}

static void on_transfer(const Transfer *transfer) {
    Word *words = memory_shadow(transfer->allocation, race_checker.slot, sizeof(Word));
    Horizon horizon = {MAX_OF(now.settled, 1), now.tick, UINT32_MAX};
    Race race = {.current_kind = transfer->is_write ? ACCESS_STORE : ACCESS_LOAD,
                 .transfer = transfer};
    Stamp stamp = {.tick = now.tick, .site = race_host_site(transfer->host_code) & UINT16_MAX};
    uint64_t end = transfer->offset + transfer->size;
    for (uint64_t at = transfer->offset; at < end; at = at / 4 * 4 + 4) {
        uint64_t count = MIN_OF(end - at, 4U);
        stamp.bytes = (((1U << count) - 1) << at % 4) & 15;
        if (transfer->is_write)
            note_write(&race, horizon, &words[at / 4], stamp, at);
        else
            note_read(&race, horizon, &words[at / 4], stamp, at);
    }
}

Observer race_checker = {.access = on_access, .transfer = on_transfer};
