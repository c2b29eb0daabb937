/* Unoptimised code keeps the source's branches, and its blocks are in the source's order. So there,
 * and only there, it can be told which instructions are written after a barrier: those that a
 * thread can reach from it by going forwards, and by leaving the loops round it. A branch from any
 * other instruction to one of those *bypasses* the barrier. checkers/bypasses.c counts such
 * branches.
 *
 *     if (t < n) {            the branch round the body bypasses the barrier
 *         __syncthreads();
 *     }
 *     out[t] = sum;           written after it
 *
 * An `else` that ends in `return` is not written after the barrier, and nor is an early return
 * within a loop. Both jump to the function's last `ret`, which does count as written after it. That
 * is harmless, since nothing is done there. */
#include "vgpu/ptx/bypass.h"

#include <stdlib.h>
#include <string.h>

static bool is_jump(const Instruction *instruction) {
    return instruction->opcode == OP_BRA && !instruction->is_guarded;
}

static bool negates_its_condition(const Instruction *code, size_t branch) {
    size_t maker = branch;
    while (maker > 0 && code[maker - 1].opcode == OP_MOV)
        maker--;
    return maker > 0 && code[maker - 1].opcode == OP_NOT &&
           code[maker - 1].operands[0].offset == code[branch].guard.offset;
}

/* With no optimiser, nvcc writes each `if` as `not.pred; @p bra ELSE; bra.uni THEN; THEN:`, and no
 * condition ever falls into its block. */
static bool has_branches_as_written(const Function *function) {
    const Instruction *code = function->code.items;
    bool has_plain_if = false;
    for (size_t at = 0; at + 1 < function->code.count; at++) {
        if (code[at].opcode != OP_BRA || !code[at].is_guarded)
            continue;
        if (!is_jump(&code[at + 1]))
            return false;
        has_plain_if |= code[at + 1].target == at + 2 && negates_its_condition(code, at);
    }
    return has_plain_if;
}

static const Function *callee_of(const Function *function, const Instruction *call) {
    return function->calls.items[call->target].callee;
}

static bool may_be_site(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    return opcode == OP_BAR || opcode == OP_BARRIER || opcode == OP_CALL;
}

static bool has_site(const Function *function) {
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = &function->code.items[at];
        if (may_be_site(instruction) && (bypass_marks(instruction) & ~BYPASS_CARRIES_ON))
            return true;
    }
    return false;
}

/* nvcc may define a function after its callers. */
static bool may_lead_to_barrier(const Function *callee) {
    if (callee->is_defined)
        return has_site(callee);
    return text_starts_with(callee->name, "_Z") || text_starts_with(callee->name, "__syncthreads");
}

static bool is_site(const Function *function, const Instruction *instruction) {
    if (instruction->opcode != OP_CALL)
        return may_be_site(instruction) && !(instruction->flags & FLAG_WARP);
    const Function *callee = callee_of(function, instruction);
    return callee && callee != function && may_lead_to_barrier(callee);
}

static void add_marks(Instruction *instruction, uint64_t marks) {
    instruction->displacement |= (int64_t)marks;
}

/* The branch at `end` goes back to the start of a loop that holds the site. */
static void add_loop_exits(const Instruction *code, size_t site, size_t end, bool *is_after) {
    for (size_t at = code[end].target; at < site; at++)
        if (code[at].opcode == OP_BRA && code[at].target > end)
            is_after[code[at].target] = true;
}

/* `is_after` has room for each instruction, and one more. */
static void mark_bypasses_of(Function *function, size_t site, bool *is_after) {
    Instruction *code = function->code.items;
    size_t count = function->code.count;
    memset(is_after, 0, (count + 1) * sizeof *is_after);
    is_after[site + 1] = true;
    for (size_t at = site + 1; at < count; at++) {
        Opcode opcode = code[at].opcode;
        if (!is_after[at])
            continue;
        if (code[at].is_guarded ||
            (opcode != OP_BRA && opcode != OP_RET && opcode != OP_EXIT && opcode != OP_TRAP))
            is_after[at + 1] = true;
        if (opcode == OP_BRA && code[at].target > at) {
            is_after[code[at].target] = true;
        } else if (opcode == OP_BRA && code[at].target <= site) {
            add_marks(&code[at], BYPASS_CARRIES_ON);
            add_loop_exits(code, site, at, is_after);
        }
    }
    for (size_t at = 0; at < count; at++)
        if (code[at].opcode == OP_BRA && !is_after[at] && is_after[code[at].target])
            add_marks(&code[at], bypass_marks(&code[site]));
}

void ptx_mark_bypasses(Function *function) {
    bool is_as_written = has_branches_as_written(function);
    bool *is_after = alloc_zeroed(function->code.count + 1, sizeof *is_after);
    unsigned sites = 0;
    for (size_t at = 0; at < function->code.count; at++) {
        Instruction *instruction = &function->code.items[at];
        if (is_as_written && (may_be_site(instruction) || instruction_is_collective(instruction)))
            instruction->flags |= FLAG_AS_WRITTEN;
        if (sites < MOST_BARRIER_SITES && is_site(function, instruction)) {
            add_marks(instruction, (uint64_t)1 << sites++);
            if (is_as_written)
                mark_bypasses_of(function, at, is_after);
        } else if (instruction->opcode == OP_CALL) {
            const Function *callee = callee_of(function, instruction);
            if (callee && strcmp(callee->name, "vprintf") == 0)
                add_marks(instruction, BYPASS_CARRIES_ON);
        }
    }
    free(is_after);
}
