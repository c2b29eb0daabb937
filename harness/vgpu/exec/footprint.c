/* Finds a kernel's Footprint: the functions that it may call, the shared memory that they take, and
 * what they do that checkers and the scheduler must know of. */
#include "vgpu/exec/internal.h"
#include "vgpu/ptx/bypass.h"

enum {
    FUNCTION_SPACING = 16,
    SHARED_ALIGNMENT = 16,
};

void exec_give_address(Executor *executor, Function *function) {
    function->address = FUNCTION_ADDRESSES + executor->functions.count * FUNCTION_SPACING;
    ARRAY_PUSH(executor->functions, function);
}

Function *exec_function_at(const Executor *executor, uint64_t address) {
    uint64_t index = (address - FUNCTION_ADDRESSES) / FUNCTION_SPACING;
    bool is_valid = index < executor->functions.count && address % FUNCTION_SPACING == 0;
    return is_valid ? executor->functions.items[index] : NULL;
}

static void add_function(Footprint *footprint, Function *function) {
    for (size_t i = 0; i < footprint->functions.count; i++)
        if (footprint->functions.items[i] == function)
            return;
    if (function->is_defined)
        ARRAY_PUSH(footprint->functions, function);
}

static void add_shared(Footprint *footprint, const Variable *variable) {
    for (size_t i = 0; i < footprint->shared.count; i++)
        if (footprint->shared.items[i].variable == variable)
            return;
    ARRAY_PUSH(footprint->shared, (SharedPlacement){variable, footprint->static_shared_bytes});
    if (!variable->is_extern)
        footprint->packed_shared_bytes =
            round_up(footprint->packed_shared_bytes, MAX_OF(variable->alignment, 1U)) +
            variable->size;
    uint64_t end = footprint->static_shared_bytes + round_up(variable->size, SHARED_ALIGNMENT);
    footprint->static_shared_bytes = (uint32_t)MIN_OF(end, (uint64_t)INT32_MAX);
}

static void add_ordering(Footprint *footprint, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    uint32_t flags = instruction->flags;
    bool is_barrier = opcode == OP_BAR || opcode == OP_BARRIER;
    bool has_count = is_barrier && instruction->operand_count == (flags & FLAG_REDUCE ? 4 : 2);
    footprint->releases |=
        footprint->fences || has_count || (flags & (FLAG_RELEASE | FLAG_ACQUIRE));
    footprint->listens |=
        (flags & FLAG_RESULT_USED) || (opcode == OP_LD && (flags & (FLAG_VOLATILE | FLAG_RELAXED)));
    footprint->has_block_scope |= (flags & FLAG_BLOCK_SCOPE) != 0;
    footprint->waits_for_threads |= is_barrier || instruction_is_collective(instruction);
    footprint->bypasses_barriers |= opcode == OP_BRA && bypass_marks(instruction);
    footprint->syncs_warps |= is_barrier && (flags & FLAG_WARP);
}

static void add_what_it_uses(const Executor *executor, Footprint *footprint,
                             const Function *function) {
    footprint->draws_tickets |= function->draws_tickets;
    for (size_t i = 0; i < function->literals.count; i++) {
        Symbol symbol = function->literals.items[i].symbol;
        if (symbol.function && symbol.function->is_kernel)
            footprint->launches_children = true;
        else if (symbol.function)
            add_function(footprint, symbol.function);
        else if (symbol.variable && symbol.variable->space == SPACE_SHARED)
            add_shared(footprint, symbol.variable);
    }
    for (size_t i = 0; i < function->code.count; i++) {
        const Instruction *instruction = &function->code.items[i];
        footprint->fences |= instruction->opcode == OP_MEMBAR || instruction->opcode == OP_FENCE;
        footprint->has_atomics |= instruction->opcode == OP_ATOM || instruction->opcode == OP_RED;
        footprint->has_locks |= instruction->opcode == OP_ATOM && instruction->mode == MODE_CAS;
        add_ordering(footprint, instruction);
        footprint->seeks_workspace |=
            instruction->operands[1].kind == OPERAND_SPECIAL &&
            instruction->operands[1].offset == SPECIAL_WORKSPACE_LOW * WIDTH_32 * WARP_SIZE;
        footprint->narrows_doubles |= instruction->opcode == OP_CVT &&
                                      instruction->type == TYPE_F32 &&
                                      instruction->source_type == TYPE_F64;
        footprint->signals |=
            footprint->has_atomics || (instruction->flags & (FLAG_VOLATILE | FLAG_RELAXED));
    }
    /* A call through a pointer may reach anything. */
    for (size_t i = 0; i < function->calls.count; i++)
        for (size_t j = 0; !function->calls.items[i].callee && j < executor->functions.count; j++)
            if (!executor->functions.items[j]->is_kernel)
                add_function(footprint, executor->functions.items[j]);
}

/* An atomic whose result is not used leaves the same value in any order, if all are of one kind. */
static bool commutes(const Instruction *atomic, const Instruction *other) {
    bool is_associative = atomic->mode >= MODE_AND && atomic->mode <= MODE_MAX &&
                          !type_is_float(atomic->type) && type_bits(atomic->type) >= 32;
    return is_associative && !(atomic->flags & FLAG_RESULT_USED) && atomic->mode == other->mode &&
           atomic->type == other->type;
}

static bool only_prints(const Function *native) {
    return strcmp(native->name, "vprintf") == 0 || strcmp(native->name, "__assertfail") == 0;
}

/* Whether the instruction can learn, or leave a trace of, which blocks ran before its own. */
static bool depends_on_order(const Function *function, const Instruction *instruction,
                             const Instruction **first_atomic) {
    bool is_private = instruction->space == SPACE_SHARED || instruction->space == SPACE_LOCAL;
    switch (instruction->opcode) {
    case OP_ATOM:
    case OP_RED:
        if (!is_private && !*first_atomic)
            *first_atomic = instruction;
        return !is_private && !commutes(instruction, *first_atomic);
    case OP_LD:
    case OP_ST:
        return !is_private && (instruction->flags & (FLAG_VOLATILE | FLAG_RELAXED));
    case OP_CALL: {
        const Function *callee = function->calls.items[instruction->target].callee;
        return !callee || (!callee->is_defined && !only_prints(callee));
    }
    default:
        return instruction->opcode == OP_CLOCK;
    }
}

static bool is_order_free(const Footprint *footprint) {
    const Instruction *first_atomic = NULL;
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        for (size_t at = 0; at < function->code.count; at++)
            if (depends_on_order(function, &function->code.items[at], &first_atomic))
                return false;
    }
    return true;
}

const Footprint *exec_footprint(const Executor *executor, Function *kernel) {
    if (kernel->footprint)
        return kernel->footprint;
    Footprint *footprint = alloc_zeroed(1, sizeof *footprint);
    add_function(footprint, kernel);
    for (size_t i = 0; i < footprint->functions.count; i++) {
        add_what_it_uses(executor, footprint, footprint->functions.items[i]);
        exec_prepare(footprint->functions.items[i]);
    }
    for (size_t i = 0; i < footprint->shared.count; i++)
        if (footprint->shared.items[i].variable->is_extern)
            footprint->shared.items[i].offset = footprint->static_shared_bytes;
    footprint->is_order_free = is_order_free(footprint);
    kernel->footprint = footprint;
    return footprint;
}
