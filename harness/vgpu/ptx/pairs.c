/* Finds a load and the store or atomic that follows it to the same address, and says how the
 * second depends on the first: `x += v`, `x = max(x, v)`, `if (v > x) atomicMax(&x, v)`.
 *
 * Addresses are compared by value numbering. A number is a hash of the expression that made a
 * register, except that `add` adds numbers and `mov` copies them, so that `[p + 4]` equals `[q]`
 * after `q = p + 4`, and unoptimised code that works an address out twice gets one number. */
#include <stdlib.h>

#include "vgpu/ptx/flows.h"

enum {
    FURTHEST_LOAD = 96, /* instructions before its store */
};

static uint64_t mix(uint64_t a, uint64_t b) {
    uint64_t mixed = (a ^ (b + 0x9e3779b97f4a7c15)) * 0xff51afd7ed558ccd;
    return mixed ^ mixed >> 32;
}

static uint64_t number_of_parameter(uint32_t parameter) {
    return mix(OP_CALL, parameter);
}

static uint64_t number_of(const Flows *flows, const uint64_t *numbers, Operand operand) {
    if (operand.kind == OPERAND_REGISTER && numbers[operand.offset / 4])
        return numbers[operand.offset / 4];
    if (operand.kind < OPERAND_IMMEDIATE)
        return mix(operand.kind, operand.offset);
    const Literal *literal = &flows->function->literals.items[operand.offset];
    uintptr_t variable = (uintptr_t)literal->symbol.variable;
    return literal->bits + (variable ? mix(OPERAND_SYMBOL, variable) : 0);
}

static uint64_t number_of_result(const Flows *flows, const uint64_t *numbers, size_t at) {
    const Instruction *instruction = &flows->function->code.items[at];
    const Operand *operands = instruction->operands;
    const Step *step = &flows->steps[at];
    Opcode opcode = instruction->opcode;
    if (step->passing == PASSING_PARAMETER)
        return number_of_parameter(step->parameter);
    if (step->passing == PASSING_RESULT || opcode == OP_ATOM)
        return mix(OP_ATOM, at);
    if (opcode == OP_MOV || opcode == OP_CVTA)
        return number_of(flows, numbers, operands[1]);
    if (opcode == OP_ADD)
        return number_of(flows, numbers, operands[1]) + number_of(flows, numbers, operands[2]);
    uint64_t number = mix(opcode, (uint64_t)instruction->displacement);
    for (unsigned i = instruction_result_count(instruction); i < instruction->operand_count; i++)
        number = mix(number, number_of(flows, numbers, operands[i]));
    return number;
}

static void number_addresses(Flows *flows) {
    const Function *function = flows->function;
    uint64_t *numbers = alloc_zeroed(function->register_bytes / 4, sizeof *numbers);
    uint8_t *definitions = alloc_zeroed(function->register_bytes / 4, 1);
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = &function->code.items[at];
        for (unsigned i = 0; i < instruction_result_count(instruction); i++) {
            Operand result = instruction->operands[i];
            if (result.kind == OPERAND_REGISTER && definitions[result.offset / 4] < 2)
                definitions[result.offset / 4]++;
        }
    }
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *instruction = &function->code.items[at];
        Step *step = &flows->steps[at];
        int address = flows_address_operand(instruction);
        if (address >= 0)
            step->address = number_of(flows, numbers, instruction->operands[address]) +
                            (uint64_t)instruction->displacement;
        if (step->passing == PASSING_ARGUMENT && step->parameter == 0)
            flows->steps[step->call].address = number_of(flows, numbers, instruction->operands[1]);
        for (unsigned i = 0; i < instruction_result_count(instruction); i++) {
            Operand result = instruction->operands[i];
            if (result.kind != OPERAND_REGISTER)
                continue;
            /* A register that is set twice, as a loop's counter is, gets a number of its own. */
            bool is_known = definitions[result.offset / 4] == 1;
            uint64_t number = is_known ? number_of_result(flows, numbers, at) : mix(OP_BRA, at);
            numbers[result.offset / 4] = number + i;
        }
    }
    free(numbers);
    free(definitions);
}

/* The registers that are computed from one load, and how. */
typedef struct {
    uint32_t offsets[FURTHEST_LOAD * MAX_OPERANDS];
    bool accumulates[FURTHEST_LOAD * MAX_OPERANDS];
    size_t count;
    uint8_t other_sources; /* of what they are combined with */
    bool is_ranked;        /* one is compared with a register, by < or > */
    bool is_passed;        /* one is an argument of the call that is being set up */
    size_t first_branch;   /* that one of them decides; 0 if none */
} Derived;

/* Its index in `derived`, or -1. */
static int find_derived(const Derived *derived, Operand operand) {
    for (size_t i = derived->count; operand.kind == OPERAND_REGISTER && i > 0; i--)
        if (derived->offsets[i - 1] == operand.offset)
            return (int)i - 1;
    return -1;
}

static void add_derived(Derived *derived, const Instruction *instruction, bool accumulates) {
    for (unsigned i = 0; i < instruction_result_count(instruction); i++) {
        derived->offsets[derived->count] = instruction->operands[i].offset;
        derived->accumulates[derived->count++] = accumulates;
    }
}

static bool is_accumulation(Opcode opcode) {
    return opcode == OP_ADD || opcode == OP_SUB || opcode == OP_MUL || opcode == OP_MAD ||
           opcode == OP_FMA || opcode == OP_DIV || opcode == OP_XOR;
}

static bool ranks_registers(const Instruction *test) {
    return test->opcode == OP_SETP && flows_is_ordering(test) &&
           test->operands[1].kind == OPERAND_REGISTER && test->operands[2].kind == OPERAND_REGISTER;
}

/* Adds the results of the instruction `at`, if it takes a derived value. What is loaded through a
 * derived address does not count, or following a link in union-find would look like an update. */
static void derive(const Flows *flows, Derived *derived, size_t at) {
    const Instruction *instruction = &flows->function->code.items[at];
    PassingKind passing = flows->steps[at].passing;
    if (instruction->is_guarded && !derived->first_branch &&
        find_derived(derived, instruction->guard) >= 0)
        derived->first_branch = at;
    if (passing == PASSING_RESULT && derived->is_passed) {
        add_derived(derived, instruction, false);
        derived->other_sources |= FROM_UNKNOWN;
        derived->is_passed = false;
    }
    if (passing == PASSING_ARGUMENT)
        derived->is_passed |= find_derived(derived, instruction->operands[1]) >= 0;
    if (flows_address_operand(instruction) >= 0)
        return;
    bool takes_it = false;
    bool accumulates = is_accumulation(instruction->opcode) && instruction->type != TYPE_PRED;
    uint8_t others = 0;
    for (unsigned i = instruction_result_count(instruction); i < instruction->operand_count; i++) {
        int found = find_derived(derived, instruction->operands[i]);
        takes_it |= found >= 0;
        if (found >= 0)
            accumulates |= derived->accumulates[found];
        else
            others |= flows_sources(flows, instruction->operands[i]);
    }
    if (!takes_it)
        return;
    derived->other_sources |= others;
    derived->is_ranked |= ranks_registers(instruction);
    add_derived(derived, instruction, accumulates && instruction->opcode != OP_SETP);
}

/* Whether all that the branch guards is stores of constants and parameters. */
static bool only_sets(const Flows *flows, size_t branch) {
    const Instruction *code = flows->function->code.items;
    size_t end = code[branch].opcode == OP_BRA ? code[branch].target : branch + 1;
    if (code[branch + 1].opcode == OP_BRA)
        end = MAX_OF(end, code[branch + 1].target);
    if (end <= branch || end > branch + FURTHEST_LOAD)
        return false;
    for (size_t at = branch; at < end; at++) {
        Opcode opcode = code[at].opcode;
        if (opcode == OP_ATOM || opcode == OP_RED || opcode == OP_CALL ||
            (opcode == OP_ST && (code[at].usage & (VALUE_VARIES | VALUE_FROM_OLD))))
            return false;
    }
    return true;
}

/* Marks how the store or atomic `at` depends on the load. Returns the first branch between them
 * that the loaded value decides, or 0. */
static size_t mark_value(const Flows *flows, size_t load, size_t at) {
    Instruction *code = flows->function->code.items;
    Derived derived;
    derived.count = derived.first_branch = derived.other_sources = 0;
    derived.is_ranked = derived.is_passed = false;
    add_derived(&derived, &code[load], false);
    for (size_t between = load + 1; between < at; between++)
        derive(flows, &derived, between);
    if (derived.is_ranked)
        code[at].usage |= VALUE_BEATS_OLD;
    int value = find_derived(&derived, code[at].operands[code[at].operand_count - 1]);
    if (value >= 0) {
        code[at].usage &= ~(uint32_t)VALUE_VARIES;
        code[at].usage |= VALUE_FROM_OLD | (derived.other_sources ? VALUE_VARIES : 0) |
                          (derived.accumulates[value] ? VALUE_ACCUMULATES : 0);
    }
    return derived.first_branch;
}

static bool is_atomic(const Flows *flows, size_t at) {
    Opcode opcode = flows->function->code.items[at].opcode;
    const Summary *callee = flows->steps[at].callee;
    return opcode == OP_ATOM || opcode == OP_RED || (callee && callee->is_atomic_wrapper);
}

static void mark_pair(const Flows *flows, size_t at, size_t *branches) {
    Instruction *code = flows->function->code.items;
    bool is_nearest = true;
    for (size_t back = 1; back < FURTHEST_LOAD && back <= at; back++) {
        size_t load = at - back;
        if (flows->steps[load].address != flows->steps[at].address || !flows_is_memory(flows, load))
            continue;
        if (code[load].opcode != OP_LD)
            return;
        code[load].usage |= code[at].opcode == OP_ST ? THEN_STORE_THERE : THEN_ATOMIC_THERE;
        if (is_nearest && code[at].opcode != OP_CALL)
            branches[at] = mark_value(flows, load, at);
        is_nearest = false;
    }
}

void flows_mark_pairs(Flows *flows) {
    const Function *function = flows->function;
    number_addresses(flows);
    size_t *branches = alloc_zeroed(function->code.count, sizeof *branches);
    for (size_t at = 0; at < function->code.count; at++) {
        bool atomic = is_atomic(flows, at);
        if (atomic && flows->steps[at].address == number_of_parameter(0))
            flows->summary->is_atomic_wrapper = true;
        if (atomic || (function->code.items[at].opcode == OP_ST && flows_is_memory(flows, at)))
            mark_pair(flows, at, branches);
    }
    for (size_t at = 0; at < function->code.count; at++)
        if (branches[at] && only_sets(flows, branches[at]))
            function->code.items[at].usage |= VALUE_ONLY_SETS;
    free(branches);
}
