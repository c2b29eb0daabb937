/* Finds a read of a thread's own array before the thread has written it.
 *
 * A stack starts as poison, so only a load that finds poison is looked at. The program may have
 * stored that very value, so the lanes that have written each word are kept too. */
#include <string.h>

#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

enum {
    WORDS_FOLLOWED = 1024 /* of each stack */
};

typedef struct {
    uint32_t used; /* words from this on are unwritten */
    uint32_t writers[WORDS_FOLLOWED];
} StackWatch;

/* One for each warp. */
static StackWatch *watch_of(const Observer *self, Block *block) {
    return observer_state(&block->states, self->slot, block->warp_count * sizeof(StackWatch));
}

/* The next block gets the stacks of the last, so what that one wrote is poisoned again. */
static void on_block_begins(Observer *self, Block *block) {
    if (self->slot >= block->states.count || !block->states.items[self->slot])
        return;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        StackWatch *watch = &watch_of(self, block)[i];
        for (unsigned lane = 0; watch->used && lane < WARP_SIZE; lane++)
            memory_poison(lane_stack(&block->warps[i], lane), 4 * (size_t)watch->used);
        memset(watch->writers, 0, watch->used * sizeof(uint32_t));
        watch->used = 0;
    }
}

static uint64_t word_of(const Access *access, unsigned lane) {
    return (access->offsets[lane] - (uint64_t)lane * access->warp->stack_stride) / 4;
}

static bool is_unwritten(const Access *access, const StackWatch *watch, unsigned lane) {
    const uint8_t *bytes = access->storage + access->offsets[lane] / 4 * 4;
    for (uint64_t i = 0, word = word_of(access, lane); i < (access->size + 3) / 4; i++, word++)
        if (word >= WORDS_FOLLOWED || (watch->writers[word] >> lane & 1) ||
            memcmp(bytes + 4 * i, &POISON, 4) != 0)
            return false;
    return true;
}

/* Unoptimised code loads a word in order to clear some of its bits. */
static bool sets_bit_field(const Instruction *load) {
    return load[1].opcode == OP_AND && load[1].operands[2].kind == OPERAND_CONSTANT &&
           !(load->usage & USE_ANY & ~(uint32_t)USE_UNKNOWN);
}

/* Copying a struct copies its padding, and whatever members have not been set yet. */
static bool is_mere_copy(const Access *access, const StackWatch *watch, unsigned lane) {
    const Instruction *load = access->instruction;
    if (access->warp->frame->function->is_from_header || sets_bit_field(load))
        return true;
    if (!(load->flags & FLAG_ONLY_COPIED))
        return !(load->usage & USE_ANY);
    uint64_t word = word_of(access, lane);
    if (!(load->usage & USE_STORED))
        return true;
    /* It may be the padding between a 4-byte member and an 8-byte one. */
    return !type_is_float(load->type) && word % 2 && (watch->writers[word - 1] >> lane & 1);
}

static void report_read(Report *report, const Access *access, unsigned lane) {
    Finding *finding =
        report_begin(report, FINDING_UNINITIALIZED_READ,
                     origin_at(warp_location(access->warp, access->instruction)), (Origin){0});
    if (!finding)
        return;
    SET_FIELD(finding->message,
              "an element of a local array is read before its thread has written it");
    SET_FIELD(finding->place.label, "%s reads here", describe_thread(access->warp, lane).text);
    SET_FIELD(finding->note, "%s", describe_block(access->warp->block).text);
    SET_FIELD(finding->help,
              "a local array does not start as zero: `= {}` in its declaration sets it to zero");
    report_send(report, finding);
}

static void on_local_access(Observer *self, const Access *access) {
    const Instruction *instruction = access->instruction;
    Operand base = instruction->operands[access->kind == ACCESS_LOAD ? instruction->vector : 0];
    /* These pass arguments and results. */
    if (base.kind == OPERAND_REGISTER && base.offset == REGISTER_FRAME_POINTER)
        return;
    StackWatch *watch =
        &watch_of(self, access->warp->block)[access->warp->first_thread / WARP_SIZE];
    FOR_EACH_LANE(lane, access->lanes) {
        if (access->kind == ACCESS_LOAD) {
            if (is_unwritten(access, watch, lane) && !is_mere_copy(access, watch, lane)) {
                report_read(report_of(self), access, lane);
                return;
            }
            continue;
        }
        uint64_t end =
            MIN_OF(word_of(access, lane) + (access->size + 3) / 4, (uint64_t)WORDS_FOLLOWED);
        for (uint64_t word = word_of(access, lane); word < end; word++)
            watch->writers[word] |= 1U << lane;
        watch->used = MAX_OF(watch->used, (uint32_t)end);
    }
}

Observer *unset_local_checker_create(Report *report) {
    Observer hooks = {.block_begins = on_block_begins, .local_access = on_local_access};
    return checker_create(sizeof(Checker), hooks, report);
}
