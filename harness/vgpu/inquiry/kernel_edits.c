#include "vgpu/inquiry/kernel_edits.h"

#include <stdlib.h>

#include "vgpu/inquiry/lister.h"
#include "vgpu/inquiry/operand_edits.h"
#include "vgpu/inquiry/renaming_edits.h"
#include "vgpu/inquiry/shape_edits.h"

enum {
    LONGEST_WRAPPER = 8 /* the instructions of a function that is only `min` or `max` */
};

/* ---- Edits of one instruction. */

static bool may_be_meant(Opcode meant, const Instruction *written) {
    if (type_is_float(written->type))
        return meant != OP_REM;
    /* Nobody adds or subtracts where they mean to divide integers. */
    bool divides = meant == OP_DIV || meant == OP_REM;
    return !divides || (written->opcode != OP_ADD && written->opcode != OP_SUB);
}

static void list_operators(const Lister *lister, uint32_t at) {
    static const Opcode arithmetic[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_REM};
    static const Opcode bitwise[] = {OP_AND, OP_OR, OP_XOR, OP_SHL, OP_SHR};
    const Instruction *instruction = routine_code(lister->routine, at);
    Opcode old = instruction->opcode;
    bool is_bitwise = old >= OP_AND;
    /* Without the operator: `a + b` becomes `a`, or `b`. */
    for (uint32_t kept = 1; kept <= 2; kept++)
        lister_add(lister, RANK_SLIGHT,
                   (Edit){EDIT_REPLACE, .at = at, .operand = EDIT_RESULT, .kept_operand = kept,
                          .term = {TERM_OPERAND, instruction->type,
                                   .operand = instruction->operands[kept]}});
    for (size_t i = 0; i < COUNT_OF(arithmetic); i++) {
        if (arithmetic[i] != old && may_be_meant(arithmetic[i], instruction))
            lister_add(lister, RANK_SLIGHT,
                       (Edit){EDIT_OPERATOR, .at = at, .operation = arithmetic[i]});
        if (bitwise[i] != old && is_bitwise)
            lister_add(lister, RANK_SLIGHT,
                       (Edit){EDIT_OPERATOR, .at = at, .operation = bitwise[i]});
    }
    if (old == OP_SUB || old == OP_DIV || old == OP_REM)
        lister_add(lister, RANK_SLIGHT, (Edit){EDIT_REVERSE, .at = at, .operation = old});
}

static void list_relations(const Lister *lister, uint32_t at) {
    unsigned old = routine_code(lister->routine, at)->relations & ~(unsigned)RELATION_UNORDERED;
    const unsigned unequal = RELATION_LESS | RELATION_GREATER, any = unequal | RELATION_EQUAL;
    /* Whether equality counts, the opposite test, and the test the other way round. */
    const unsigned likely[] = {old ^ RELATION_EQUAL, old ^ any, old ^ unequal};
    unsigned listed = 1U << old | 1U << 0 | 1U << any;
    for (size_t i = 0; i < COUNT_OF(likely); i++) {
        if (!(listed >> likely[i] & 1))
            lister_add(lister, RANK_EVIDENT,
                       (Edit){EDIT_RELATION, .at = at, .relations = likely[i]});
        listed |= 1U << likely[i];
    }
    /* Without the test at all. */
    lister_add(lister, RANK_HOST, (Edit){EDIT_RELATION, .at = at, .relations = 0});
    lister_add(lister, RANK_HOST, (Edit){EDIT_RELATION, .at = at, .relations = any});
    for (unsigned relations = 1; relations < any; relations++)
        if (!(listed >> relations & 1))
            lister_add(lister, RANK_EXCHANGE,
                       (Edit){EDIT_RELATION, .at = at, .relations = relations});
}

static void list_modes(const Lister *lister, uint32_t at) {
    const Instruction *instruction = routine_code(lister->routine, at);
    if (instruction->mode == MODE_CAS)
        return;
    Mode first = MODE_AND, last = MODE_MAX;
    if (instruction->opcode == OP_SHFL) {
        first = MODE_UP;
        last = MODE_BFLY;
    } else if (type_is_float(instruction->type)) {
        first = last = MODE_ADD;
    }
    for (Mode mode = first; mode <= last; mode++)
        if (mode != instruction->mode)
            lister_add(lister, RANK_EVIDENT, (Edit){EDIT_MODE, .at = at, .mode = mode});
}

static void list_at_store(const Lister *lister, uint32_t at) {
    static const Opcode operations[] = {OP_ADD, OP_MUL, OP_SUB, OP_DIV};
    const Instruction *instruction = routine_code(lister->routine, at);
    if (instruction->vector > 1)
        return;
    for (size_t i = 0; i < COUNT_OF(operations) && instruction->space == SPACE_GENERIC; i++)
        lister_add(lister, RANK_EVIDENT,
                   (Edit){EDIT_ACCUMULATE, .at = at, .operand = 1, .operation = operations[i]});
    operand_edits_list(lister, at, 1);
}

/* Whether the `mov` gives a variable a constant, as in `sum = 0`. One that copies a computed value
 * does not count, since the instruction that computes it is edited already. */
static bool is_start_of_variable(const Routine *routine, uint32_t at) {
    const Instruction *instruction = routine_code(routine, at);
    uint32_t source = 0;
    if (!routine_is_merged(routine, instruction->operands[0]))
        return *routine->sites[at].name.text && instruction->operands[1].kind != OPERAND_REGISTER;
    if (!routine_definition(routine, instruction->operands[1], &source))
        return instruction->operands[1].kind != OPERAND_REGISTER;
    const Instruction *made = routine_code(routine, source);
    return made->opcode == OP_MOV && made->operands[1].kind == OPERAND_CONSTANT &&
           !*routine->sites[source].name.text;
}

static void list_at_instruction(const Lister *lister, uint32_t at) {
    const Routine *routine = lister->routine;
    const Instruction *instruction = routine_code(routine, at);
    const Site *site = &routine->sites[at];
    Opcode opcode = instruction->opcode;
    bool is_binary = number_has_operator(opcode) && instruction->type != TYPE_PRED;
    if (routine_is_scaling(routine, at) ||
        (opcode == OP_MOV && is_start_of_variable(routine, at))) {
        operand_edits_list(lister, at, 1);
    } else if (is_binary && site->addresses) {
        operand_edits_list(lister, at, site_base_operand(site));
    } else if (is_binary || opcode == OP_SELP || opcode == OP_FMA ||
               (opcode == OP_SETP && instruction->operand_count == 3)) {
        if (is_binary)
            list_operators(lister, at);
        if (opcode == OP_SETP)
            list_relations(lister, at);
        for (uint32_t operand = 1; operand < instruction->operand_count; operand++)
            operand_edits_list(lister, at, operand);
    } else if (opcode == OP_ST) {
        list_at_store(lister, at);
    }
    if (opcode == OP_LD || opcode == OP_ST)
        operand_edits_list_subscripts(lister, at);
    shape_edits_list(lister, at);
    bool is_made_here = is_binary || opcode == OP_CVT ||
                        (opcode == OP_LD && instruction->vector == 1 &&
                         routine_parameter_loaded(routine, instruction) < 0);
    if (is_made_here && site->is_variable && !routine_is_address(routine, at))
        operand_edits_list_of_result(lister, at);
}

/* ---- Each function. */

static void list_in_users(Lister *lister) {
    const Routine *routine = lister->routine;
    lister_find_candidates(lister);
    Location line = routine->start;
    for (uint32_t at = 0; at < routine->function->code.count; at++) {
        if (!routine->sites[at].has_run)
            continue;
        list_at_instruction(lister, at);
        if (routine_code(routine, at)->location == line)
            continue;
        line = routine_code(routine, at)->location;
        renaming_edits_list(lister, line, at);
    }
    renaming_edits_list(lister, 0, 0);
}

/* Unoptimised, an atomic, a shuffle, `min` or `max` is an instruction inside one of the toolkit's
 * functions. An edit there changes every call of that function. */
static void list_in_library(const Lister *lister) {
    const Routine *routine = lister->routine;
    for (uint32_t at = 0; at < routine->function->code.count; at++) {
        Opcode opcode = routine_code(routine, at)->opcode;
        const Site *site = &routine->sites[at];
        if (!site->has_run || listing_is_given(&lister->record->listing, site->location))
            continue;
        if (opcode == OP_ATOM || opcode == OP_SHFL)
            list_modes(lister, at);
        if ((opcode == OP_MIN || opcode == OP_MAX) &&
            routine->function->code.count < LONGEST_WRAPPER)
            lister_add(
                lister, RANK_EVIDENT,
                (Edit){EDIT_OPERATOR, .at = at, .operation = opcode == OP_MIN ? OP_MAX : OP_MIN});
    }
}

void kernel_edits_list(const Record *record, Edits *edits) {
    Lister lister = {record, .edits = edits, .has_axis = {true}};
    for (size_t i = 0; i < record->launches.count; i++) {
        const Launch *launch = &record->launches.items[i];
        lister.has_axis[1] |= launch->blocks.y > 1 || launch->threads.y > 1;
        lister.has_axis[2] |= launch->blocks.z > 1 || launch->threads.z > 1;
    }
    for (size_t i = 0; i < record->routines.count; i++) {
        lister.routine = record->routines.items[i];

        if (!lister.routine->is_users)
            list_in_library(&lister);
        else if (!lister.routine->is_given)
            list_in_users(&lister);
    }
    free(lister.candidates.items);
}
