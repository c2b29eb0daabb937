/* Follows values through each function, to fill in `usage` (see usage.h).
 *
 * Method: two flow-insensitive data-flow analyses over the registers, each repeated to a fixed
 * point. Sources flow forwards, from indices and loads to the values that are stored. Uses flow
 * backwards, from branches, stores and atomics to the loads. PTX gives nearly every value a
 * register of its own, so ignoring the order of instructions loses little.
 *
 * Unoptimised PTX calls a function even for `max` and `atomicAdd`. So callees are analysed first,
 * and a call takes its effects from the callee's Summary. What cannot be followed is marked as
 * unknown, which the checkers take in the program's favour. */
#include "vgpu/ptx/flows.h"

#include <stdlib.h>

#include "vgpu/ptx/parser.h"

enum {
    /* These bound the time that any module takes. Real code needs two or three rounds. */
    MOST_ROUNDS = 12,
    DEEPEST_CALLS = 64,
};

int flows_address_operand(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_LD || opcode == OP_ST || opcode == OP_ATOM || opcode == OP_RED)
        return (int)instruction_result_count(instruction);
    return -1;
}

bool flows_is_ordering(const Instruction *test) {
    bool holds_if_less = test->relations & RELATION_LESS;
    bool holds_if_greater = test->relations & RELATION_GREATER;
    return holds_if_less != holds_if_greater;
}

uint8_t flows_sources(const Flows *flows, Operand operand) {
    if (operand.kind == OPERAND_REGISTER)
        return flows->sources[operand.offset / 4];
    if (operand.kind != OPERAND_SPECIAL)
        return 0;
    uint32_t special = operand.offset / (WIDTH_32 * WARP_SIZE);
    if (special <= SPECIAL_TID_Z || special == SPECIAL_LANEID || special == SPECIAL_WARPID ||
        (special >= SPECIAL_LANEMASK_EQ && special <= SPECIAL_LANEMASK_GE))
        return FROM_THREAD;
    if ((special >= SPECIAL_CTAID_X && special <= SPECIAL_CTAID_Z) || special == SPECIAL_SMID)
        return FROM_BLOCK;
    return 0;
}

bool flows_is_memory(const Flows *flows, size_t at) {
    const Instruction *access = &flows->function->code.items[at];
    int address = flows_address_operand(access);
    if (address < 0 || access->space == SPACE_LOCAL || access->space == SPACE_PARAM)
        return false;
    return access->space != SPACE_GENERIC ||
           !(flows_sources(flows, access->operands[address]) & FROM_STACK);
}

/* ---- Calls and loops. */

static bool slot_holds(Slot slot, int64_t offset) {
    return (uint64_t)offset - slot.offset < slot.size;
}

static bool find_slot(const Slots *slots, int64_t offset, uint32_t *index) {
    for (*index = 0; *index < slots->count; ++*index)
        if (slot_holds(slots->items[*index], offset))
            return true;
    return false;
}

/* `call` is the first call after a store, or the last call before a load; null if there is none. */
static void classify_passing(Flows *flows, size_t at, const Instruction *call) {
    const Function *function = flows->function;
    const Instruction *access = &function->code.items[at];
    Operand base = access->operands[flows_address_operand(access)];
    if (base.kind != OPERAND_REGISTER || base.offset != REGISTER_FRAME_POINTER)
        return;
    const CallSite *site = call ? &function->calls.items[call->target] : NULL;
    Step *step = &flows->steps[at];
    step->call = call ? (uint32_t)(call - function->code.items) : 0;
    int64_t offset = access->displacement;
    if (access->opcode == OP_ST && slot_holds(function->result, offset))
        step->passing = PASSING_RETURN;
    else if (access->opcode == OP_ST && site &&
             find_slot(&site->arguments, offset, &step->parameter))
        step->passing = PASSING_ARGUMENT;
    else if (access->opcode == OP_LD && !function->is_kernel &&
             find_slot(&function->parameters, offset, &step->parameter))
        step->passing = PASSING_PARAMETER;
    else if (access->opcode == OP_LD && site && slot_holds(site->result, offset))
        step->passing = PASSING_RESULT;
}

static void find_passing(Flows *flows) {
    const Instruction *code = flows->function->code.items;
    size_t count = flows->function->code.count;
    const Instruction *call = NULL;
    for (size_t at = 0; at < count; at++) {
        if (code[at].opcode == OP_CALL)
            call = &code[at];
        else if (code[at].opcode == OP_LD)
            classify_passing(flows, at, call);
    }
    call = NULL;
    for (size_t at = count; at-- > 0;) {
        if (code[at].opcode == OP_CALL)
            call = &code[at];
        else if (code[at].opcode == OP_ST)
            classify_passing(flows, at, call);
    }
}

static bool is_branch(const Instruction *instruction) {
    return instruction->opcode == OP_BRA || instruction->opcode == OP_JUMP;
}

/* block_order.c has made each loop one stretch of code, which ends with its last branch back. */
static void find_loops(Flows *flows) {
    const Instruction *code = flows->function->code.items;
    ARRAY_OF(uint32_t) ends = {0};
    for (uint32_t at = (uint32_t)flows->function->code.count; at-- > 0;) {
        while (ends.count > 0 && code[ARRAY_LAST(ends)].target > at)
            ends.count--;
        if (is_branch(&code[at]) && code[at].target <= at)
            ARRAY_PUSH(ends, at);
        flows->steps[at].loop_end = ends.count > 0 ? ARRAY_LAST(ends) : 0;
    }
    free(ends.items);
}

static bool decides_loop(const Flows *flows, size_t at) {
    const Instruction *branch = &flows->function->code.items[at];
    uint32_t end = flows->steps[at].loop_end;
    if (!end || !is_branch(branch))
        return false;
    const Instruction *next = branch + 1;
    return branch->target <= at || branch->target > end ||
           (is_branch(next) && !next->is_guarded && next->target > end);
}

/* ---- Sources, forwards. */

static uint8_t sources_from(const Flows *flows, const Instruction *instruction, unsigned first) {
    uint8_t sources = 0;
    for (unsigned i = first; i < instruction->operand_count; i++)
        sources |= flows_sources(flows, instruction->operands[i]);
    return sources;
}

static uint8_t sources_of_load(const Flows *flows, size_t at) {
    const Instruction *load = &flows->function->code.items[at];
    const Step *step = &flows->steps[at];
    if (step->passing == PASSING_PARAMETER)
        return FROM_PARAMETER;
    if (step->passing == PASSING_RESULT)
        return flows->steps[step->call].sources;
    uint8_t address = sources_from(flows, load, load->vector);
    if (load->space == SPACE_PARAM)
        return address;
    if (!flows_is_memory(flows, at))
        return FROM_UNKNOWN;
    uint8_t sources = FROM_DATA | (address & (FROM_THREAD_DATA | FROM_BLOCK_DATA));
    if (address & FROM_THREAD)
        sources |= FROM_THREAD_DATA;
    if (address & FROM_BLOCK)
        sources |= FROM_BLOCK_DATA;
    if (load->space == SPACE_SHARED)
        sources |= flows->shared_sources & FROM_BLOCK_DATA;
    return sources;
}

static uint8_t sources_of_result(const Flows *flows, size_t at) {
    const Instruction *instruction = &flows->function->code.items[at];
    uint8_t inputs = sources_from(flows, instruction, instruction_result_count(instruction));
    switch (instruction->opcode) {
    case OP_LD:
        return sources_of_load(flows, at);
    case OP_ALLOCA:
        return FROM_STACK;
    case OP_TEX:
    case OP_SULD:
    case OP_MMA:
    case OP_REARRANGE:
    case OP_FRAGMENT:
        /* The result may differ from lane to lane, whatever its inputs do. */
        return inputs | FROM_THREAD | (instruction->opcode == OP_FRAGMENT ? 0 : FROM_DATA);
    case OP_ATOM:
    case OP_CLOCK:
    case OP_ACTIVEMASK:
        return FROM_UNKNOWN;
    case OP_SHFL:
    case OP_VOTE:
    case OP_MATCH:
    case OP_BAR:
    case OP_BARRIER:
        /* All the threads that take part may get one value. */
        return (uint8_t)((inputs & ~(FROM_THREAD | FROM_THREAD_DATA)) | FROM_UNKNOWN);
    default:
        return inputs;
    }
}

static bool add_sources(uint8_t *sources, uint8_t more) {
    bool grows = more & ~*sources;
    *sources |= more;
    return grows;
}

static bool pass_sources_of_store(Flows *flows, size_t at) {
    const Instruction *store = &flows->function->code.items[at];
    const Step *step = &flows->steps[at];
    uint8_t value = sources_from(flows, store, 1);
    if (step->passing == PASSING_RETURN)
        return add_sources(&flows->summary->result_sources, value);
    if (step->passing == PASSING_ARGUMENT) {
        Step *call = &flows->steps[step->call];
        bool is_returned = call->callee && !(call->callee->result_sources & FROM_UNKNOWN) &&
                           (call->callee->result_sources & FROM_PARAMETER);
        return is_returned && add_sources(&call->sources, value);
    }
    return store->space == SPACE_SHARED && add_sources(&flows->shared_sources, value);
}

static bool pass_sources(Flows *flows, size_t at) {
    const Instruction *instruction = &flows->function->code.items[at];
    Step *step = &flows->steps[at];
    if (instruction->opcode == OP_ST)
        return pass_sources_of_store(flows, at);
    if (instruction->opcode == OP_CALL) {
        uint8_t result = step->callee ? step->callee->result_sources : FROM_UNKNOWN;
        return add_sources(&step->sources, (uint8_t)(result & ~FROM_PARAMETER));
    }
    bool has_grown = false;
    uint8_t sources = sources_of_result(flows, at);
    for (unsigned i = 0; i < instruction_result_count(instruction); i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER)
            has_grown |= add_sources(&flows->sources[instruction->operands[i].offset / 4], sources);
    return has_grown;
}

/* ---- Uses, backwards. */

static bool add_uses(uint32_t *uses, uint32_t more) {
    bool grows = more & ~*uses;
    *uses |= more;
    return grows;
}

static bool use(Flows *flows, Operand operand, uint32_t uses) {
    return operand.kind == OPERAND_REGISTER && add_uses(&flows->uses[operand.offset / 4], uses);
}

static uint32_t uses_of_results(const Flows *flows, const Instruction *instruction) {
    uint32_t uses = 0;
    for (unsigned i = 0; i < instruction_result_count(instruction); i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER)
            uses |= flows->uses[instruction->operands[i].offset / 4];
    return uses;
}

static uint32_t uses_of_stored_value(const Flows *flows, size_t at) {
    const Instruction *code = flows->function->code.items;
    const Step *step = &flows->steps[at];
    if (step->passing == PASSING_RETURN)
        return USE_RETURNED;
    if (step->passing == PASSING_ARGUMENT) {
        const Summary *callee = flows->steps[step->call].callee;
        if (!callee || step->parameter >= FOLLOWED_PARAMETERS)
            return USE_UNKNOWN;
        uint32_t uses = callee->parameter_uses[step->parameter];
        uint32_t through_result = uses & USE_RETURNED ? code[step->call].usage : 0;
        return (uses & ~(uint32_t)(USE_RETURNED | USE_WAITS)) | through_result;
    }
    /* A pointer that a function was given may be to its caller's stack. */
    bool may_be_local =
        code[at].space == SPACE_GENERIC &&
        (flows_sources(flows, code[at].operands[0]) & (FROM_PARAMETER | FROM_UNKNOWN));
    return flows_is_memory(flows, at) && !may_be_local ? USE_STORED : USE_UNKNOWN;
}

static uint32_t uses_of_input(const Flows *flows, size_t at, unsigned input, uint32_t of_results) {
    const Instruction *instruction = &flows->function->code.items[at];
    if ((int)input == flows_address_operand(instruction))
        return USE_ADDRESS;
    switch (instruction->opcode) {
    case OP_ST:
        return uses_of_stored_value(flows, at);
    case OP_ATOM:
        return instruction->mode == MODE_CAS && input == 2 ? USE_EXPECTED : USE_OPERAND;
    case OP_RED:
        return USE_OPERAND;
    case OP_SETP:
        return flows_is_ordering(instruction) ? of_results : of_results | USE_EQUATED;
    default:
        return instruction_result_count(instruction) > 0 ? of_results : USE_UNKNOWN;
    }
}

static bool pass_uses(Flows *flows, size_t at) {
    Instruction *code = flows->function->code.items;
    const Step *step = &flows->steps[at];
    uint32_t of_results = uses_of_results(flows, &code[at]);
    bool has_grown = false;
    if (code[at].is_guarded) {
        uint32_t of_guard = decides_loop(flows, at) ? USE_WAITS : of_results;
        has_grown |= use(flows, code[at].guard, USE_STEERS | of_guard);
    }
    if (step->passing == PASSING_RESULT)
        has_grown |= add_uses(&code[step->call].usage, of_results);
    if (step->passing == PASSING_PARAMETER && step->parameter < FOLLOWED_PARAMETERS)
        flows->summary->parameter_uses[step->parameter] |= of_results;
    for (unsigned i = instruction_result_count(&code[at]); i < code[at].operand_count; i++)
        has_grown |= use(flows, code[at].operands[i], uses_of_input(flows, at, i, of_results));
    return has_grown;
}

/* ---- The marks. */

static uint32_t usage_of_value(const Flows *flows, const Instruction *store) {
    uint8_t value = sources_from(flows, store, 1);
    uint8_t address = flows_sources(flows, store->operands[0]);
    uint32_t usage = value ? VALUE_VARIES : 0;
    /* After `if (v == best)`, all who store v store one value. */
    Operand stored = store->operands[1];
    if ((address & ~(FROM_THREAD | FROM_BLOCK)) ||
        (stored.kind == OPERAND_REGISTER && (flows->uses[stored.offset / 4] & USE_EQUATED)))
        return usage;
    /* Shuffles may have given every thread the same total. */
    if ((value & FROM_THREAD_DATA) && !(value & FROM_UNKNOWN) && !(address & FROM_THREAD))
        usage |= VALUE_THREAD_DATA;
    if ((value & FROM_BLOCK_DATA) && !(address & FROM_BLOCK))
        usage |= VALUE_BLOCK_DATA;
    return usage;
}

static void mark_accesses(Flows *flows) {
    const Function *function = flows->function;
    size_t atomics_end = 0;
    for (size_t at = 0; at < function->code.count; at++) {
        Opcode opcode = function->code.items[at].opcode;
        const Summary *callee = flows->steps[at].callee;
        if (opcode == OP_ATOM || opcode == OP_RED || (callee && callee->has_atomics))
            atomics_end = MAX_OF(at, flows->steps[at].loop_end) + 1;
    }
    flows->summary->has_atomics = atomics_end > 0;
    for (size_t at = 0; at < function->code.count; at++) {
        Instruction *instruction = &function->code.items[at];
        if (instruction->opcode == OP_LD || instruction->opcode == OP_ATOM ||
            instruction_uses_texture(instruction))
            instruction->usage = uses_of_results(flows, instruction);
        if (instruction->opcode == OP_SUST)
            instruction->usage = VALUE_VARIES;
        /* A device function's caller may go on to an atomic. */
        if (instruction->opcode == OP_LD && (at < atomics_end || !function->is_kernel))
            instruction->usage |= THEN_ATOMIC;
        if (instruction->opcode == OP_ST)
            instruction->usage = usage_of_value(flows, instruction);
        if (!flows->steps[at].loop_end)
            instruction->usage &= ~(uint32_t)USE_WAITS;
    }
}

static void run_to_fixed_point(Flows *flows, bool (*pass)(Flows *, size_t), bool is_backwards) {
    size_t count = flows->function->code.count;
    bool has_grown = true;
    for (int round = 0; has_grown && round < MOST_ROUNDS; round++) {
        has_grown = false;
        for (size_t i = 0; i < count; i++)
            has_grown |= pass(flows, is_backwards ? count - 1 - i : i);
    }
}

/* Null if the function has no body here, or is part of a cycle that is being analysed. */
static const Summary *analyse(Function *function, int depth) {
    if (!function || !function->is_defined || depth > DEEPEST_CALLS)
        return NULL;
    Summary *summary = function->summary;
    if (summary->is_begun)
        return summary->is_done ? summary : NULL;
    summary->is_begun = true;
    Flows flows = {.function = function,
                   .summary = summary,
                   .steps = alloc_zeroed(function->code.count, sizeof(Step)),
                   .uses = alloc_zeroed(function->register_bytes / 4, sizeof(uint32_t)),
                   .sources = alloc_zeroed(function->register_bytes / 4, 1)};
    for (size_t at = 0; at < function->code.count; at++) {
        const Instruction *call = &function->code.items[at];
        if (call->opcode == OP_CALL)
            flows.steps[at].callee = analyse(function->calls.items[call->target].callee, depth + 1);
    }
    flows.sources[REGISTER_FRAME_POINTER / 4] = FROM_STACK;
    find_passing(&flows);
    find_loops(&flows);
    run_to_fixed_point(&flows, pass_sources, false);
    run_to_fixed_point(&flows, pass_uses, true);
    mark_accesses(&flows);
    flows_mark_pairs(&flows);
    flows_mark_extern_arrays(function);
    free(flows.steps);
    free(flows.uses);
    free(flows.sources);
    summary->is_done = true;
    return summary;
}

void ptx_mark_usage(Module *module) {
    Summary *summaries = alloc_zeroed(module->functions.count, sizeof *summaries);
    for (size_t i = 0; i < module->functions.count; i++)
        module->functions.items[i]->summary = &summaries[i];
    for (size_t i = 0; i < module->functions.count; i++)
        analyse(module->functions.items[i], 0);
    for (size_t i = 0; i < module->functions.count; i++)
        module->functions.items[i]->summary = NULL;
    free(summaries);
}
