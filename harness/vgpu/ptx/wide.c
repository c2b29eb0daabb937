/* Lowers instructions on 128 bits, and atomics on vectors. */
#include <string.h>

#include "vgpu/ptx/lowering.h"

static bool is_wide(const Group *group) {
    return group_is_of_values(group, 2, WIDTH_64);
}

bool lower_wide_move(Statement *statement) {
    const Group *groups = statement->groups;
    if (!statement_take(statement, "b128") || !is_wide(&groups[0]) || !is_wide(&groups[1]))
        return false;
    for (size_t i = 0; i < 2; i++)
        emit_move(statement->parser, groups[0].items[i], groups[1].items[i]);
    return true;
}

/* All but the opcode and the operands of an access to two halves. */
static bool take_access(Statement *statement, const Group *address, Instruction *access) {
    *access = (Instruction){
        .type = TYPE_U64, .vector = 2, .operand_count = 3, .displacement = address->displacement};
    return statement_take(statement, "b128") && statement_take_modifiers(statement, access) &&
           address->count == 1 && access->vector == 2 && access->space != SPACE_PARAM;
}

static void emit_access(Parser *parser, Instruction access, Opcode opcode, const Group *address,
                        const Group *halves) {
    access.opcode = (uint8_t)opcode;
    access.mode = MODE_NONE;
    const Operand of_load[] = {halves->items[0], halves->items[1], address->items[0]};
    const Operand of_store[] = {address->items[0], halves->items[0], halves->items[1]};
    memcpy(access.operands, opcode == OP_LD ? of_load : of_store, sizeof of_load);
    emit(parser, access);
}

static bool lower_access(Statement *statement, Opcode opcode, const Group *address,
                         const Group *halves) {
    Instruction access;
    if (!take_access(statement, address, &access) || !is_wide(halves))
        return false;
    emit_access(statement->parser, access, opcode, address, halves);
    return true;
}

bool lower_wide_load(Statement *statement) {
    return lower_access(statement, OP_LD, &statement->groups[1], &statement->groups[0]);
}

bool lower_wide_store(Statement *statement) {
    return lower_access(statement, OP_ST, &statement->groups[0], &statement->groups[1]);
}

/* Gives the predicate that holds where the two differ. */
static Operand emit_difference(Parser *parser, const Group *a, const Group *b) {
    Operand low = emit_binary(parser, OP_XOR, TYPE_U64, a->items[0], b->items[0]);
    Operand high = emit_binary(parser, OP_XOR, TYPE_U64, a->items[1], b->items[1]);
    Operand differs = emit_scratch(parser, WIDTH_PREDICATE);
    emit_comparison(parser, differs, TYPE_U64, RELATION_LESS | RELATION_GREATER,
                    emit_binary(parser, OP_OR, TYPE_U64, low, high), parser_immediate(parser, 0));
    return differs;
}

/* atom.exch.b128 d, [a], b and atom.cas.b128 d, [a], b, c. The lanes take turns at a relaxed load
 * and a relaxed store. That is atomic, because a warp yields only where it branches back, and a
 * kernel with such accesses runs on one core. */
bool lower_wide_atomic(Statement *statement) {
    Parser *parser = statement->parser;
    const Group *groups = statement->groups;
    Instruction load;
    if (!take_access(statement, &groups[1], &load))
        return false;
    bool compares = load.mode == MODE_CAS;
    const Group *value = &groups[compares ? 3 : 2];
    if (!is_wide(&groups[0]) || !is_wide(&groups[2]) || !is_wide(value))
        return false;
    Instruction store = load;
    load.flags = (load.flags & ~(uint32_t)FLAG_RELEASE) | FLAG_RELAXED;
    store.flags = (store.flags & ~(uint32_t)FLAG_ACQUIRE) | FLAG_RELAXED;
    Group old = {{emit_scratch(parser, WIDTH_64), emit_scratch(parser, WIDTH_64)}, 2};
    Operand turn = emit_scratch(parser, WIDTH_32);
    Operand test = emit_scratch(parser, WIDTH_PREDICATE);
    emit_move(parser, turn, parser_immediate(parser, 0));
    uint32_t next_turn = emit_label(parser);
    emit_comparison(parser, test, TYPE_U32, RELATION_LESS | RELATION_GREATER, turn,
                    emit_special(SPECIAL_LANEID));
    size_t waits = emit_skip_if(parser, test);
    emit_access(parser, load, OP_LD, &groups[1], &old);
    if (compares) {
        store.is_guarded = true;
        store.guard = emit_difference(parser, &old, &groups[2]);
        store.guard.negated = true;
    }
    emit_access(parser, store, OP_ST, &groups[1], value);
    emit_landing(parser, waits);
    emit_move(parser, turn,
              emit_binary(parser, OP_ADD, TYPE_U32, turn, parser_immediate(parser, 1)));
    emit_comparison(parser, test, TYPE_U32, RELATION_LESS, turn,
                    parser_immediate(parser, WARP_SIZE));
    emit_repeat_if(parser, test, next_turn);
    for (size_t i = 0; i < 2; i++)
        emit_move(parser, groups[0].items[i], old.items[i]);
    return true;
}

/* Only each element is atomic. `results` is null for a reduction. */
static bool lower_vector(Statement *statement, const Group *results, const Group *address,
                         const Group *values) {
    Parser *parser = statement->parser;
    Instruction atomic = {.opcode = results ? OP_ATOM : OP_RED};
    if (statement_take_one_of(statement, (const char *[]){"v2", "v4", "v8", NULL}) < 0 ||
        !statement_take_modifiers(statement, &atomic) || address->count != 1 ||
        (results && results->count != values->count))
        return false;
    Group old = {0};
    for (size_t i = 0; i < values->count; i++) {
        atomic.displacement =
            (int64_t)((uint64_t)address->displacement + i * type_bits(atomic.type) / 8);
        atomic.operand_count = 0;
        if (results) {
            old.items[i] = emit_scratch(parser, WIDTH_32);
            atomic.operands[atomic.operand_count++] = old.items[i];
        }
        atomic.operands[atomic.operand_count++] = address->items[0];
        atomic.operands[atomic.operand_count++] = values->items[i];
        emit(parser, atomic);
    }
    for (size_t i = 0; results && i < results->count; i++)
        emit_move(parser, results->items[i], old.items[i]);
    return true;
}

bool lower_vector_atom(Statement *statement) {
    const Group *groups = statement->groups;
    return lower_vector(statement, &groups[0], &groups[1], &groups[2]);
}

bool lower_vector_red(Statement *statement) {
    return lower_vector(statement, NULL, &statement->groups[0], &statement->groups[1]);
}
