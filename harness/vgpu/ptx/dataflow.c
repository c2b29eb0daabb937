/* What a load's value goes on to do, and where a store's came from. Checkers need both to tell a
 * mistake from an idiom that touches the same bytes in the same order. */
#include <stdlib.h>

#include "vgpu/ptx/parser.h"

enum {
    FURTHEST_UPDATE = 48,
    FURTHEST_ADDRESS = 256,
};

static bool same_operand(const Function *function, Operand a, Operand b) {
    if (a.kind != b.kind || a.kind < OPERAND_IMMEDIATE)
        return a.kind == b.kind && a.offset == b.offset;
    const Literal *x = &function->literals.items[a.offset];
    const Literal *y = &function->literals.items[b.offset];
    return x->bits == y->bits && x->symbol.variable == y->symbol.variable;
}

static bool is_among(const Function *function, const Operand *set, size_t count, Operand operand) {
    for (size_t i = 0; i < count; i++)
        if (same_operand(function, set[i], operand))
            return true;
    return false;
}

/* Doing one of these twice is not the same as doing it once, unlike `|=` or `max`. */
static bool accumulates(Opcode opcode) {
    return opcode == OP_ADD || opcode == OP_SUB || opcode == OP_MUL || opcode == OP_MAD ||
           opcode == OP_FMA || opcode == OP_DIV;
}

static bool is_update(const Function *function, size_t at) {
    const Instruction *store = &function->code.items[at];
    Operand sources[FURTHEST_UPDATE * MAX_OPERANDS] = {store->operands[1]};
    size_t count = 1;
    bool has_accumulated = false;
    for (size_t back = 1; back < FURTHEST_UPDATE && back <= at; back++) {
        const Instruction *earlier = store - back;
        if (earlier->opcode == OP_ST || earlier->operand_count == 0 ||
            !is_among(function, sources, count, earlier->operands[0]))
            continue;
        if (earlier->opcode == OP_LD && earlier->displacement == store->displacement &&
            same_operand(function, earlier->operands[earlier->vector], store->operands[0]))
            return has_accumulated;
        has_accumulated |= accumulates(earlier->opcode);
        for (size_t i = 1; i < earlier->operand_count && earlier->opcode != OP_LD; i++)
            sources[count++] = earlier->operands[i];
    }
    return false;
}

static bool ranks_registers(const Instruction *test) {
    return test->opcode == OP_SETP &&
           !(test->relations & RELATION_LESS) != !(test->relations & RELATION_GREATER) &&
           test->operands[1].kind == OPERAND_REGISTER && test->operands[2].kind == OPERAND_REGISTER;
}

/* Whether what the swap stores is computed from the loaded value, or is stored for beating it. A
 * link that is followed through another load, as in union-find, is neither. */
static bool acts_on(const Function *function, const Instruction *load, const Instruction *swap) {
    Operand derived[FURTHEST_UPDATE] = {load->operands[0]};
    size_t count = 1;
    for (const Instruction *next = load + 1; next < swap; next++) {
        bool takes_it = false;
        for (size_t i = 1; i < next->operand_count && next->opcode != OP_LD; i++)
            takes_it |= is_among(function, derived, count, next->operands[i]);
        if (takes_it && ranks_registers(next))
            return true;
        if (takes_it && next->opcode != OP_ST && next->opcode != OP_SETP)
            derived[count++] = next->operands[0];
    }
    return is_among(function, derived, count, swap->operands[swap->operand_count - 1]);
}

static bool is_swap(const Instruction *instruction) {
    return instruction->opcode == OP_ATOM &&
           (instruction->mode == MODE_EXCH || instruction->mode == MODE_CAS);
}

typedef struct {
    Operand base;
    uint64_t offset;
} Address;

/* nvcc folds a variable's name and a constant offset into a load, but not into an atomic. */
static Address trace_address(const Function *function, size_t at, Operand operand) {
    const Instruction *user = &function->code.items[at];
    Address address = {operand, (uint64_t)user->displacement};
    for (size_t back = 1; back < FURTHEST_ADDRESS && back <= at; back++) {
        const Instruction *maker = user - back;
        if (maker->opcode == OP_ST || maker->operand_count < 2 ||
            !same_operand(function, maker->operands[0], address.base))
            continue;
        if (maker->opcode == OP_ADD && maker->operands[2].kind == OPERAND_IMMEDIATE)
            address.offset += function->literals.items[maker->operands[2].offset].bits;
        else if (maker->opcode != OP_MOV)
            break;
        address.base = maker->operands[1];
    }
    return address;
}

static bool acts_on_plain_load(const Function *function, size_t at) {
    const Instruction *swap = &function->code.items[at];
    Address swapped = trace_address(function, at, swap->operands[1]);
    for (size_t back = 1; back < FURTHEST_UPDATE && back <= at; back++) {
        const Instruction *load = swap - back;
        if (load->opcode != OP_LD || (load->flags & (FLAG_VOLATILE | FLAG_RELAXED)))
            continue;
        Address loaded = trace_address(function, at - back, load->operands[load->vector]);
        if (loaded.offset == swapped.offset && same_operand(function, loaded.base, swapped.base))
            return acts_on(function, load, swap);
    }
    return false;
}

enum {
    USE_STORED = 1,
    USE_OTHER = 2,
};

static uint8_t uses_of(const uint8_t *uses, Operand operand) {
    return operand.kind == OPERAND_REGISTER ? uses[operand.offset / 4] : USE_OTHER;
}

static bool counts_in_global_memory(const Instruction *instruction) {
    Mode mode = instruction->mode;
    return instruction->opcode == OP_ATOM && instruction->space != SPACE_SHARED &&
           (mode == MODE_ADD || mode == MODE_INC || mode == MODE_DEC);
}

static bool is_shared_atomic(const Instruction *instruction) {
    return (instruction->opcode == OP_ATOM || instruction->opcode == OP_RED) &&
           instruction->space == SPACE_SHARED;
}

/* A look before an atomic comes before it in the code, unless a loop was turned round. It then has
 * that atomic's register for its address. */
static void mark_loads_after_atomics(Function *function) {
    Instruction *code = function->code.items;
    size_t end = function->code.count;
    while (end > 0 && !is_shared_atomic(&code[end - 1]))
        end--;
    if (end == 0)
        return;
    Operand updated = code[end - 1].operands[code[end - 1].opcode == OP_ATOM];
    for (Instruction *load = code + end; load < code + function->code.count; load++)
        if (load->opcode == OP_LD && load->space == SPACE_SHARED &&
            !(code[end - 1].mode == MODE_CAS && updated.kind == OPERAND_REGISTER &&
              same_operand(function, updated, load->operands[load->vector])))
            load->flags |= FLAG_AFTER_ATOMICS;
}

void ptx_mark_dataflow(Function *function) {
    Instruction *code = function->code.items;
    uint8_t *uses = alloc_zeroed(function->register_bytes / 4, 1);
    for (size_t at = 0; at < function->code.count; at++) {
        bool is_store = code[at].opcode == OP_ST;
        for (size_t i = is_store ? 0 : 1; i < code[at].operand_count; i++)
            if (code[at].operands[i].kind == OPERAND_REGISTER)
                uses[code[at].operands[i].offset / 4] |= is_store && i > 0 ? USE_STORED : USE_OTHER;
    }
    for (size_t at = 0; at < function->code.count; at++) {
        if (code[at].opcode == OP_ST && is_update(function, at))
            code[at].flags |= FLAG_UPDATE;
        if (code[at].opcode == OP_LD && !(uses_of(uses, code[at].operands[0]) & USE_OTHER))
            code[at].flags |= FLAG_ONLY_COPIED;
        if (code[at].opcode == OP_ATOM && uses_of(uses, code[at].operands[0]))
            code[at].flags |=
                FLAG_RESULT_USED | (counts_in_global_memory(&code[at]) ? FLAG_TICKET : 0);
        if (is_swap(&code[at]) && !uses_of(uses, code[at].operands[0]) &&
            acts_on_plain_load(function, at))
            code[at].flags |= FLAG_SPLIT_UPDATE;
    }
    free(uses);
    mark_loads_after_atomics(function);
}
