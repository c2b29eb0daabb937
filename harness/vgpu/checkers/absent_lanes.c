/* Finds a result that depends on a shuffle from an absent lane: one that the shuffle's mask names,
 * but that has exited. The shuffled value is then undefined.
 *
 * That is harmless if the value is thrown away, as most lanes' values are in a reduction. So this
 * uses dynamic taint tracking. The value is marked as tainted, and the taint follows it, lane by
 * lane, through the warp's registers. It is reported when every active lane of a store or an atomic
 * writes a tainted value. Only a warp that holds such a value pays for the tracking. A value that
 * goes to the stack loses its taint. */
#include "vgpu/checkers/checkers.h"
#include "vgpu/checkers/describe.h"

enum {
    MOST_REGISTERS = 48
};

typedef struct {
    const Frame *frame;
    uint32_t offset, lanes;
} Tainted;

typedef struct {
    Observer follower; /* hears of this warp's instructions */
    Report *report;
    Tainted registers[MOST_REGISTERS];
    size_t count;
    uint32_t offered; /* lanes that have offered such a value to a shuffle */
    Location shuffle;
    unsigned absent_lane;
} WarpTaint;

static uint32_t taint_of(const WarpTaint *taint, const Warp *warp, Operand operand) {
    for (size_t i = 0; operand.kind == OPERAND_REGISTER && i < taint->count; i++)
        if (taint->registers[i].offset == operand.offset &&
            taint->registers[i].frame == warp->frame)
            return taint->registers[i].lanes;
    return 0;
}

static void set_taint(WarpTaint *taint, const Warp *warp, Operand result, uint32_t written,
                      uint32_t lanes) {
    lanes = (lanes & written) | (taint_of(taint, warp, result) & ~written);
    size_t kept = 0;
    for (size_t i = 0; i < taint->count; i++)
        if (taint->registers[i].offset != result.offset || taint->registers[i].frame != warp->frame)
            taint->registers[kept++] = taint->registers[i];
    taint->count = kept;
    if (lanes && kept < MOST_REGISTERS)
        taint->registers[taint->count++] = (Tainted){warp->frame, result.offset, lanes};
}

static void report_use(const WarpTaint *taint, const Warp *warp, const Instruction *store,
                       unsigned lane) {
    Finding *finding =
        report_begin(taint->report, FINDING_BARRIER_DIVERGENCE, origin_at(taint->shuffle),
                     origin_at(warp_location(warp, store)));
    if (!finding)
        return;
    SET_FIELD(finding->message,
              "a shuffle takes the value of lane %u, and that is undefined: the mask names that "
              "lane, but it never makes the call",
              taint->absent_lane);
    SET_FIELD(finding->other.label, "%s stores a result of that value here",
              describe_thread(warp, lane).text);
    SET_FIELD(finding->note, "%s", describe_block(warp->block).text);
    SET_FIELD(finding->help,
              "let every lane of a full warp make the call, outside any `if` and before any "
              "`return`, and give those with no element a neutral value, such as 0 for a sum");
    report_send(taint->report, finding);
}

/* A product or a mask of zero discards the other operand. */
static uint32_t lanes_with_zero(const Warp *warp, Operand operand, uint32_t lanes) {
    uint32_t zero = 0;
    FOR_EACH_LANE(lane, lanes)
        zero |= (uint32_t)(lane_get(warp, operand, lane) == 0) << lane;
    return zero;
}

static uint32_t taint_of_result(const WarpTaint *taint, const Warp *warp,
                                const Instruction *instruction) {
    const Operand *operands = instruction->operands;
    Opcode opcode = instruction->opcode;
    uint32_t inputs[MAX_OPERANDS] = {0};
    uint32_t any = 0;
    for (unsigned i = instruction_result_count(instruction); i < instruction->operand_count; i++) {
        inputs[i] = taint_of(taint, warp, operands[i]);
        any |= inputs[i];
    }
    if (!any || opcode == OP_LD || opcode == OP_ATOM || opcode == OP_SETP ||
        instruction_is_collective(instruction))
        return 0;
    if (opcode == OP_SELP) {
        uint32_t chosen = operand_predicate(warp, operands[3]);
        return (inputs[1] & chosen) | (inputs[2] & ~chosen);
    }
    if (opcode == OP_MUL || opcode == OP_AND || opcode == OP_MAD || opcode == OP_FMA) {
        uint32_t first_discarded = lanes_with_zero(warp, operands[2], inputs[1] & ~inputs[2]);
        uint32_t second_discarded = lanes_with_zero(warp, operands[1], inputs[2] & ~inputs[1]);
        return (inputs[1] & ~first_discarded) | (inputs[2] & ~second_discarded) | inputs[3];
    }
    return any;
}

static bool stores_taint(const WarpTaint *taint, const Warp *warp, const Instruction *instruction,
                         uint32_t active) {
    Opcode opcode = instruction->opcode;
    if (opcode != OP_ST && opcode != OP_ATOM && opcode != OP_RED)
        return false;
    if (instruction->space == SPACE_LOCAL || instruction->space == SPACE_PARAM)
        return false;
    Operand value = instruction->operands[instruction->operand_count - 1];
    bool all_are_tainted = !(active & ~taint_of(taint, warp, value));
    return all_are_tainted && (instruction->space == SPACE_GLOBAL || count_lanes(active) == 1);
}

static void follow(Observer *self, Warp *warp, const Instruction *instruction, uint32_t lanes,
                   uint32_t active) {
    (void)lanes;
    WarpTaint *taint = (WarpTaint *)self;
    Opcode opcode = instruction->opcode;
    if (!active)
        return;
    if (opcode == OP_SHFL) {
        Operand offer = instruction->operands[instruction_result_count(instruction)];
        taint->offered = (taint->offered & ~active) | (taint_of(taint, warp, offer) & active);
    }
    if (stores_taint(taint, warp, instruction, active))
        report_use(taint, warp, instruction, first_lane(active));
    uint32_t result = taint_of_result(taint, warp, instruction);
    for (unsigned i = 0; i < instruction_result_count(instruction); i++)
        set_taint(taint, warp, instruction->operands[i], active, result);
    /* A frame is used again by the next call. */
    for (size_t i = 0; opcode == OP_RET && i < taint->count; i++)
        if (taint->registers[i].frame == warp->frame)
            taint->registers[i].lanes &= ~active;
}

static void on_collective(Observer *self, const Collective *collective) {
    Warp *warp = collective->warp;
    uint32_t absent = collective->mask & ~warp->live;
    if (collective->instruction->opcode != OP_SHFL || (!absent && !warp->follower))
        return;
    Block *block = warp->block;
    WarpTaint *taint =
        observer_state(&block->states, self->slot, block->warp_count * sizeof *taint);
    taint += warp->first_thread / WARP_SIZE;
    if (!warp->follower)
        *taint = (WarpTaint){.follower.instruction = follow, .report = report_of(self)};
    uint32_t bad_sources = absent | (taint->offered & warp->live);
    uint32_t tainted = 0;
    FOR_EACH_LANE(lane, collective->lanes) {
        unsigned source = warp->shuffled_from[lane];
        tainted |= (bad_sources >> source & 1) << lane;
        if ((absent >> source & 1) && (!taint->shuffle || !taint->count)) {
            taint->shuffle = warp_location(warp, collective->instruction);
            taint->absent_lane = source;
        }
    }
    set_taint(taint, warp, collective->instruction->operands[0], collective->lanes, tainted);
    warp->follower = taint->count ? &taint->follower : NULL;
}

Observer *absent_lane_checker_create(Report *report) {
    return checker_create(sizeof(Checker), (Observer){.collective = on_collective}, report);
}
