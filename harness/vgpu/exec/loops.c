/* Lets a rehearsal (rehearsal.h) skip most of a long loop.
 *
 * The registers are compared across three iterations in a row. Those that grow by the same amount
 * each time are the loop's induction variables, and the two sides of its test then give the trip
 * count. The induction variables are moved on to just before the end, and the few iterations that
 * still run are weighted to count for those that were skipped. Other registers, such as sums, are
 * left with wrong values, which is why only a rehearsal may do this. */
#include "vgpu/exec/internal.h"

enum {
    ITERATIONS_WATCHED = 32,
    ITERATIONS_WEIGHTED = 16,
    /* A loop that costs its whole grid fewer steps than this is run as it is. */
    CHEAP_STEPS = 300000,
};

typedef struct {
    const Warp *warp;
    const uint8_t *older, *newer;
} History;

static uint64_t value_in(const uint8_t *registers, Operand operand, unsigned lane) {
    uint64_t value = 0;
    memcpy(&value, registers + operand.offset + (size_t)lane * operand.width, operand.width);
    return value;
}

/* How much an operand grows with each iteration; false if that varies. */
static bool step_of(const History *history, Operand operand, unsigned lane, uint64_t *step) {
    *step = 0;
    if (operand.kind != OPERAND_REGISTER)
        return true;
    PtxType type = operand.width == WIDTH_64 ? TYPE_S64 : TYPE_S32;
    uint64_t newer = value_in(history->newer, operand, lane);
    *step = extend(lane_get(history->warp, operand, lane) - newer, type);
    return *step == extend(newer - value_in(history->older, operand, lane), type);
}

/* Iterations before the two sides of the test can meet, in the lane that gets there first. */
static uint64_t iterations_left(const History *history, const Instruction *test, uint32_t lanes) {
    uint64_t fewest = UINT64_MAX;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t step_a = 0;
        uint64_t step_b = 0;
        if (!step_of(history, test->operands[1], lane, &step_a) ||
            !step_of(history, test->operands[2], lane, &step_b))
            return 0;
        uint64_t distance = extend(lane_get(history->warp, test->operands[2], lane), test->type) -
                            extend(lane_get(history->warp, test->operands[1], lane), test->type);
        /* A counter that runs up to zero is as far from it as its sign says. */
        if (test->relations == RELATION_EQUAL ||
            test->relations == (RELATION_LESS | RELATION_GREATER))
            distance = extend(distance, type_bits(test->type) == 64 ? TYPE_S64 : TYPE_S32);
        double iterations = (double)(int64_t)distance / (double)(int64_t)(step_a - step_b);
        if (!(iterations > 0 && iterations < 0x1p52))
            return 0;
        fewest = MIN_OF(fewest, (uint64_t)iterations);
    }
    return fewest;
}

static void skip_iterations(const History *history, const CountedLoop *loop, uint32_t lanes,
                            uint64_t count) {
    const Warp *warp = history->warp;
    for (uint32_t at = loop->first; at < loop->end; at++) {
        const Instruction *instruction = &warp->frame->function->code.items[at];
        Operand result = instruction->operands[0];
        if (instruction->operand_count == 0 || result.kind != OPERAND_REGISTER ||
            result.width == WIDTH_PREDICATE || type_is_float(instruction->type))
            continue;
        /* Once a register has been moved on, step_of fails for it, so none is moved twice. */
        FOR_EACH_LANE(lane, lanes) {
            uint64_t step = 0;
            if (step_of(history, result, lane, &step))
                lane_set(warp, result, lane, lane_get(warp, result, lane) + step * count);
        }
    }
}

static void consider_skipping(Warp *warp, LoopWatch *watch, const Instruction *test,
                              uint32_t lanes) {
    const Function *function = warp->frame->function;
    const Block *block = warp->block;
    History history = {warp, watch->snapshots, watch->snapshots + function->register_bytes};
    uint64_t left = iterations_left(&history, test, lanes);
    double steps_each = (warp->work - watch->work_at_snapshot) / warp->weight;
    double warps = (double)dim3_volume(block->grid->blocks) * block->warp_count;
    if (left < (uint64_t)3 * ITERATIONS_WEIGHTED || (double)left * steps_each * warps < CHEAP_STEPS)
        return;
    uint64_t skipped = left - ITERATIONS_WEIGHTED - 1;
    skip_iterations(&history, &function->loops.items[test->loop - 1], lanes, skipped);
    block->grid->sample.is_partial = true;
    watch->outer_weight = warp->weight;
    watch->weighted_left = ITERATIONS_WEIGHTED;
    warp->weight *= 1 + (double)skipped / ITERATIONS_WEIGHTED;
}

void loop_visit(Warp *warp, const Instruction *test, uint32_t lanes) {
    const Frame *frame = warp->frame;
    LoopWatch *watch = &frame->loops[test->loop - 1];
    uint32_t holds = operand_predicate(warp, test->operands[0]);
    bool exits_if = frame->function->loops.items[test->loop - 1].exits_if;
    bool some_leave = lanes & (exits_if ? holds : ~holds);
    if (watch->weighted_left > 0) {
        watch->weighted_left = some_leave ? 0 : watch->weighted_left - 1;
        if (watch->weighted_left == 0)
            warp->weight = watch->outer_weight;
        return;
    }
    watch->visits = some_leave ? 0 : watch->visits + 1;
    if (watch->visits < ITERATIONS_WATCHED - 2)
        return;
    size_t bytes = frame->function->register_bytes;
    if (watch->visits == ITERATIONS_WATCHED) {
        watch->visits = 0;
        consider_skipping(warp, watch, test, lanes);
        return;
    }
    if (!watch->snapshots)
        watch->snapshots = alloc_zeroed(2, bytes);
    memcpy(watch->snapshots + (watch->visits == ITERATIONS_WATCHED - 1 ? bytes : 0),
           frame->registers, bytes);
    watch->work_at_snapshot = warp->work;
}
