#include "vgpu/model/chains.h"

#include <stdlib.h>

#include "vgpu/model/instruction_costs.h"
#include "vgpu/model/profile.h"

enum {
    FURTHEST_OVERLAP = 48,
    MOST_SLACK = 1024, /* enough to hide any load */
};

typedef struct {
    uint32_t offsets[FURTHEST_OVERLAP];
    size_t count;
} Registers;

/* Whether ptxas can move other instructions past it. */
static bool is_straight(const Instruction *instruction) {
    return instruction->run || instruction_needs_whole_warp(instruction);
}

static bool reads_any(const Instruction *instruction, const Registers *registers) {
    for (size_t i = MAX_OF(instruction_result_count(instruction), 1U);
         i < instruction->operand_count; i++)
        for (size_t j = 0; j < registers->count; j++)
            if (instruction->operands[i].kind == OPERAND_REGISTER &&
                instruction->operands[i].offset == registers->offsets[j])
                return true;
    return false;
}

/* How a load stands to an earlier one. They are apart if ptxas cannot bring them together. */
typedef enum {
    LOADS_APART,
    LOADS_INDEPENDENT,
    LOADS_DEPENDENT
} Relation;

static Relation relation_of(const Instruction *earlier, const Instruction *load) {
    /* If `earlier` comes after the load, or is in another function, the distance is huge. */
    uintptr_t distance = (uintptr_t)load - (uintptr_t)earlier;
    if (!earlier || distance == 0 || distance >= FURTHEST_OVERLAP * sizeof *load)
        return LOADS_APART;
    Registers waiting = {{earlier->operands[0].offset}, 1};
    for (const Instruction *between = earlier + 1; between < load; between++) {
        bool may_alias = between->opcode == OP_ST && between->space <= SPACE_GLOBAL &&
                         !(load->flags & FLAG_READ_ONLY);
        /* ptxas turns a short `if`, with or without an `else`, into predicates. */
        bool steers =
            !is_straight(between) && between->opcode != OP_BRA && between->opcode != OP_JUMP;
        if (may_alias || steers)
            return LOADS_APART;
        if (between->opcode != OP_ST && reads_any(between, &waiting))
            waiting.offsets[waiting.count++] = between->operands[0].offset;
    }
    return reads_any(load, &waiting) ? LOADS_DEPENDENT : LOADS_INDEPENDENT;
}

/* A gather is a load whose address was loaded, as in x[columns[e]]. An unrolled loop has several in
 * a row. ptxas loads all their indices first, and then sends the gathers off together, so only the
 * last of them costs a wait. */
static bool leads_another_gather(const Instruction *gather) {
    const Instruction *previous = NULL;
    for (const Instruction *next = gather + 1; next->run; next++) {
        if (next->opcode != OP_LD || next->space > SPACE_GLOBAL)
            continue;
        if (relation_of(gather, next) != LOADS_INDEPENDENT)
            return false;
        if (relation_of(previous, next) == LOADS_DEPENDENT)
            return true;
        previous = next;
    }
    return false;
}

bool chains_overlap(const Instruction *earlier, const Instruction *load) {
    Relation relation = relation_of(earlier, load);
    if (relation == LOADS_DEPENDENT)
        return leads_another_gather(load);
    return relation == LOADS_INDEPENDENT;
}

unsigned chains_slack(const Instruction *load) {
    Registers loaded = {.count = load->vector};
    for (size_t i = 0; i < loaded.count; i++)
        loaded.offsets[i] = load->operands[i].offset;
    unsigned slack = 0;
    while (slack < MOST_SLACK && is_straight(&load[slack + 1]) &&
           !reads_any(&load[slack + 1], &loaded))
        slack++;
    return slack;
}

/* The cycles by which its result comes later than that of a plain instruction. */
static double delay_of(const Instruction *instruction) {
    return MAX_OF(instruction_cost(instruction).latency - profile.dependent_cycles, 0);
}

/* Notes, for each register that it writes, the cycles of the chain that ends there. */
static double extend_chain(const Instruction *instruction, double *lengths, double start) {
    const Operand *operands = instruction->operands;
    size_t written = instruction_result_count(instruction);
    double length = start;
    for (size_t i = written; instruction->run && i < instruction->operand_count; i++)
        if (operands[i].kind == OPERAND_REGISTER)
            length = MAX_OF(length, lengths[operands[i].offset / sizeof(uint32_t)]);
    if (!instruction->is_implied)
        length += profile.dependent_cycles + delay_of(instruction);
    for (size_t i = 0; instruction->run && i < written; i++)
        if (operands[i].kind == OPERAND_REGISTER)
            lengths[operands[i].offset / sizeof(uint32_t)] = length;
    return length;
}

/* A straight run takes a cycle for each instruction, or as long as its longest chain. */
static double cycles_of(const Function *function) {
    double *lengths =
        alloc_zeroed(function->register_bytes / sizeof(uint32_t) + 1, sizeof *lengths);
    double start = 0, longest = 0, count = 0, delays = 0, cycles = 0;
    const double *executions = function->prepared->executions;
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = &function->code.items[at];
        double length = extend_chain(instruction, lengths, start);
        longest = MAX_OF(longest, length);
        delays += delay_of(instruction);
        count += !instruction->is_implied;
        if (is_straight(instruction) && executions[at + 1] == executions[at])
            continue;
        double chain = MAX_OF(count, longest - start);
        cycles += executions[at] * MIN_OF(chain, count * profile.instruction_cycles + delays);
        start = longest;
        count = delays = 0;
    }
    free(lengths);
    return cycles;
}

double chains_pace(const Grid *grid) {
    const Footprint *footprint = grid->kernel->footprint;
    double cycles = 0, instructions = 0;
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        cycles += cycles_of(function);
        for (size_t at = 0; at < function->code.count; at++)
            instructions += function->prepared->executions[at];
    }
    return cycles / MAX_OF(instructions, 1);
}
