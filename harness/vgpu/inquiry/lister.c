#include "vgpu/inquiry/lister.h"

#include <string.h>

enum {
    MOST_EDITS = 20000
};

void lister_add(const Lister *lister, unsigned rank, Edit edit) {
    edit.routine = lister->routine;
    edit.rank = rank;
    if (lister->edits->count < MOST_EDITS)
        ARRAY_PUSH(*lister->edits, edit);
}

Term term_of_constant(Number number, PtxType type) {
    uint64_t bits = number_bits(number, type);
    return (Term){TERM_CONSTANT, type, .bits = bits, .name = number_name(bits, type)};
}

Term term_of_special(SpecialRegister special) {
    Term term = {TERM_OPERAND, TYPE_U32,
                 .operand = {OPERAND_SPECIAL, WIDTH_32, false, special * WIDTH_32 * WARP_SIZE}};
    SET_FIELD(term.name.text, "%s", special_name(special));
    return term;
}

bool term_is_special(const Term *term) {
    return term->kind == TERM_OPERAND && term->operand.kind == OPERAND_SPECIAL;
}

/* ---- What the source could name. */

static void offer(Lister *lister, Term term, uint32_t from) {
    ARRAY_PUSH(lister->candidates, (Candidate){term, from});
}

static void offer_parameters(Lister *lister) {
    const Routine *routine = lister->routine;
    for (size_t i = 0; i < routine->parameters.count; i++) {
        const Parameter *parameter = &routine->parameters.items[i];
        Term term = {TERM_PARAMETER,          routine_parameter_type(routine, i),
                     parameter->is_pointer,   .bits = i,
                     .name = parameter->name, .is_unused = !routine_uses_parameter(routine, i)};
        if (parameter->is_number || parameter->is_pointer)
            offer(lister, term, 0);
    }
}

static bool has_symbol(const Lister *lister, const Site *site) {
    for (size_t i = 0; i < lister->candidates.count; i++)
        if (strcmp(lister->candidates.items[i].term.name.text, site->name.text) == 0)
            return true;
    return false;
}

static void offer_variables(Lister *lister) {
    const Routine *routine = lister->routine;
    for (uint32_t at = 0; at < routine->function->code.count; at++) {
        const Instruction *instruction = routine_code(routine, at);
        const Site *site = &routine->sites[at];
        Term term = {TERM_OPERAND, routine_result_type(instruction),
                     routine_is_address(routine, at), instruction->operands[0], .name = site->name};
        if (!site->has_run || !*site->name.text ||
            routine_parameter_loaded(routine, instruction) >= 0)
            continue;
        if (!site->is_symbol) {
            term.is_unused = site->uses == 0 && !routine_is_merged(routine, term.operand) &&
                             instruction->opcode != OP_MOV;
            offer(lister, term, at + 1);
        } else if (!has_symbol(lister, site)) {
            term.kind = TERM_CONSTANT;
            term.bits = routine_constant(routine, instruction->operands[1]);
            offer(lister, term, 0);
        }
    }
}

static void offer_specials(Lister *lister) {
    for (SpecialRegister special = SPECIAL_TID_X; special <= SPECIAL_NCTAID_Z; special++)
        if (lister->has_axis[special % AXES] && lister->routine->specials)
            offer(lister, term_of_special(special), 0);
}

void lister_find_candidates(Lister *lister) {
    lister->candidates.count = 0;
    offer_parameters(lister);
    offer_specials(lister);
    offer_variables(lister);
}

/* Each assignment makes a new candidate of the same name, and the source means the latest. */
bool lister_is_in_scope(const Lister *lister, size_t index, uint32_t at) {
    const Candidate *candidate = &lister->candidates.items[index];
    for (size_t i = index + 1; i < lister->candidates.count; i++)
        if (lister->candidates.items[i].from <= at &&
            strcmp(lister->candidates.items[i].term.name.text, candidate->term.name.text) == 0)
            return false;
    return candidate->from <= at;
}
