#include "vgpu/model/atomics.h"

#include "vgpu/model/instruction_costs.h"
#include "vgpu/model/patterns.h"

enum {
    SECTORS_MEASURED = 4 /* in each of the global atomics that were timed */
};

static bool is_waited_for(const Instruction *instruction) {
    return instruction->flags & FLAG_RESULT_USED;
}

static bool counts_by_one(const Access *access) {
    const Instruction *instruction = access->instruction;
    Operand amount = instruction->operands[instruction->opcode == OP_ATOM ? 2 : 1];
    return instruction->mode == MODE_ADD && !is_waited_for(instruction) &&
           amount.kind == OPERAND_CONSTANT && lane_get(access->warp, amount, 0) == 1;
}

static InstructionClass shared_class(const Access *access) {
    const Instruction *instruction = access->instruction;
    if (instruction->mode == MODE_CAS || instruction->mode == MODE_EXCH)
        return CLASS_SHARED_SWAP;
    if (access->size == sizeof(uint64_t))
        return CLASS_SHARED_ATOMIC_64;
    if (type_is_float(instruction->type))
        return CLASS_SHARED_FLOAT_ATOMIC;
    return counts_by_one(access) ? CLASS_SHARED_COUNT : CLASS_SHARED_ATOMIC;
}

/* How many lanes take turns at one address. Where all of them share it, the compiler has most
 * likely seen that, and combines a warp's integers before it sends them. */
static unsigned turns_at_an_address(const Access *access) {
    unsigned pile = pattern_lanes_per_word(access);
    bool is_combined = pile == count_lanes(access->lanes) &&
                       access->instruction->mode != MODE_CAS &&
                       !type_is_float(access->instruction->type);
    return is_combined ? 1 : pile;
}

AtomicCost shared_atomic_cost(const Access *access, unsigned wavefronts) {
    InstructionClass class = shared_class(access);
    InstructionCost cost = class_cost(class);
    /* The measured cost of a wide atomic has its two wavefronts already. */
    double passes = MAX_OF((double)wavefronts * sizeof(uint32_t) / access->size, 1);
    double turns = class == CLASS_SHARED_COUNT ? 1 : turns_at_an_address(access);
    AtomicCost total = {.busy = MAX_OF(passes, turns) * cost.interval};
    if (class == CLASS_SHARED_FLOAT_ATOMIC || class == CLASS_SHARED_ATOMIC_64)
        total.waiting = turns * cost.latency;
    else if (is_waited_for(access->instruction))
        total.waiting = cost.latency;
    return total;
}

AtomicCost global_atomic_cost(const Access *access, unsigned sectors) {
    bool waits = is_waited_for(access->instruction);
    InstructionCost cost = class_cost(waits ? CLASS_GLOBAL_ATOMIC : CLASS_GLOBAL_REDUCTION);
    double packets = MIN_OF(sectors * turns_at_an_address(access), count_lanes(access->lanes));
    return (AtomicCost){packets * cost.interval / SECTORS_MEASURED, waits ? cost.latency : 0};
}
