/* The general handlers, which are right for any operands. Branches, calls, barriers and collectives
 * have no handler: warp.c runs those. fast.c has faster handlers for the common forms. */
#include <fenv.h>

#include "vgpu/exec/internal.h"
#include "vgpu/exec/vectors.h"

Semantics semantics_of(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    bool has_two_types = opcode == OP_CVT || opcode == OP_SET || opcode == OP_SLCT;
    if ((instruction->type == TYPE_NONE && opcode != OP_ISSPACEP) ||
        (has_two_types && instruction->source_type == TYPE_NONE))
        return NULL;
    Semantics compute = any_type_semantics(opcode);
    if (!compute && type_is_float(instruction->type))
        compute = floating_semantics(opcode);
    else if (!compute)
        compute = integer_semantics(opcode);
    if (!type_is_pair(instruction->type) && !type_is_pair(instruction->source_type))
        return compute;
    if (opcode == OP_CVT)
        return type_is_pair(instruction->type) ? convert_pair : NULL;
    return compute ? on_both_halves : NULL;
}

void rounding_begin(Rounding rounding) {
    static const int modes[] = {[ROUND_NEAREST] = FE_TONEAREST,
                                [ROUND_ZERO] = FE_TOWARDZERO,
                                [ROUND_DOWN] = FE_DOWNWARD,
                                [ROUND_UP] = FE_UPWARD,
                                [ROUND_NEAREST_AWAY] = FE_TONEAREST};
    if (rounding != ROUND_NEAREST)
        fesetround(modes[rounding]);
}

void rounding_end(Rounding rounding) {
    if (rounding != ROUND_NEAREST)
        fesetround(FE_TONEAREST);
}

static void run_by_lane(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Semantics compute = semantics_of(instruction);
    const Operand *operands = instruction->operands;
    unsigned results = instruction->flags & FLAG_PAIR ? 2 : 1;
    worker_surcharge(warp->worker, (uint64_t)3 * count_lanes(lanes));
    rounding_begin(instruction->rounding);
    FOR_EACH_LANE(lane, lanes) {
        uint64_t values[MAX_OPERANDS] = {0};
        for (unsigned i = results; i < instruction->operand_count; i++)
            values[i - results] = lane_get(warp, operands[i], lane);
        Inputs in = {values[0], values[1], values[2], values[3], warp->carry >> lane & 1};
        uint64_t result = compute(instruction, &in);
        lane_set(warp, operands[0], lane, result);
        if (results == 2)
            lane_set(warp, operands[1], lane, result >> 1);
        if (instruction->flags & FLAG_CC)
            warp->carry = (warp->carry & ~(1U << lane)) | (uint32_t)in.carry << lane;
    }
    rounding_end(instruction->rounding);
}

static void run_unpack(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    unsigned bits = type_bits(instruction->type) / instruction->vector;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t whole = lane_get(warp, instruction->operands[instruction->vector], lane);
        for (unsigned i = 0; i < instruction->vector; i++)
            lane_set(warp, instruction->operands[i], lane, whole >> (i * bits));
    }
}

static void run_active_mask(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    FOR_EACH_LANE(lane, lanes)
        lane_set(warp, instruction->operands[0], lane, lanes);
}

/* The clock ticks fast, so that a kernel which spins on it does not take long. */
static void run_clock(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    enum {
        TICKS_PER_STEP = 16
    };
    FOR_EACH_LANE(lane, lanes)
        lane_set(warp, instruction->operands[0], lane, warp->worker->steps * TICKS_PER_STEP);
}

static void run_fence(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    ANNOUNCE(executor_of(warp), fence, warp, instruction, lanes);
}

static void run_copy_group(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    ANNOUNCE(executor_of(warp), copy_group, warp, instruction, lanes);
}

static void run_hint(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    (void)warp;
    (void)instruction;
    (void)lanes;
}

Handler general_handler(const Instruction *instruction) {
    static const Handler table[OP_COUNT] = {
        [OP_LD] = run_load,
        [OP_ST] = run_store,
        [OP_ATOM] = run_atomic,
        [OP_RED] = run_atomic,
        [OP_UNPACK] = run_unpack,
        [OP_ACTIVEMASK] = run_active_mask,
        [OP_CLOCK] = run_clock,
        [OP_MEMBAR] = run_fence,
        [OP_FENCE] = run_fence,
        [OP_COPY_GROUP] = run_copy_group,
        [OP_NANOSLEEP] = run_hint,
        [OP_PREFETCH] = run_hint,
        [OP_LOCAL] = run_local_address,
        [OP_ALLOCA] = run_alloca,
        [OP_STACKSAVE] = run_stack_mark,
        [OP_STACKRESTORE] = run_stack_mark,
        [OP_TEX] = run_texture_fetch,
        [OP_TXQ] = run_texture_query,
        [OP_SULD] = run_surface_access,
        [OP_SUST] = run_surface_access,
    };
    if (instruction_is_on_matrices(instruction))
        return FOR_THIS_PROCESSOR(matrix_handler)(instruction);
    Handler handler = table[instruction->opcode];
    if (!handler)
        return semantics_of(instruction) ? run_by_lane : NULL;
    bool needs_size = handler != run_fence && handler != run_copy_group && handler != run_hint;
    return needs_size && type_bits(instruction->type) < 8 ? NULL : handler;
}
