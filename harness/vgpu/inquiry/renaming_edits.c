#include "vgpu/inquiry/renaming_edits.h"

/* Turns a parameter into the register that holds it. False if the term is in no register. */
static bool as_operand(const Routine *routine, Term *term) {
    for (size_t at = 0; term->kind == TERM_PARAMETER && at < routine->function->code.count; at++) {
        if (routine_parameter_loaded(routine, routine_code(routine, at)) != (int)term->bits)
            continue;
        term->kind = TERM_OPERAND;
        term->operand = routine_code(routine, at)->operands[0];
    }
    return term->kind == TERM_OPERAND;
}

static bool has_operand(const Instruction *instruction, Operand wanted) {
    for (size_t i = instruction_result_count(instruction); i < instruction->operand_count; i++)
        if (operands_equal(instruction->operands[i], wanted))
            return true;
    return false;
}

/* Swaps only one use of each name, as `out[x * width + y] = across[x] * down[y]` needs. */
static void list_single_swaps(const Lister *lister, Edit edit) {
    const Routine *routine = lister->routine;
    uint32_t first = edit.at, end = first;
    while (end < routine->function->code.count && routine_code(routine, end)->location == edit.line)
        end++;
    edit.kind = EDIT_SWAP;
    for (edit.at = first; edit.at < end; edit.at++)
        for (edit.other_at = first; edit.other_at < end; edit.other_at++)
            if (has_operand(routine_code(routine, edit.at), edit.other.operand) &&
                has_operand(routine_code(routine, edit.other_at), edit.term.operand))
                lister_add(lister, RANK_EXCHANGE, edit);
}

static bool can_stand_for(const Term *new, const Term *old) {
    return new->operand.width == old->operand.width &&new->is_address ==
           old->is_address &&type_is_float(new->type) == type_is_float(old->type);
}

static void list_names(const Lister *lister, Location line, uint32_t at) {
    const Routine *routine = lister->routine;
    for (size_t i = 0; i < lister->candidates.count; i++) {
        Term old = lister->candidates.items[i].term;
        if (!as_operand(routine, &old))
            continue;
        size_t old_uses = routine_count_uses(routine, line, old.operand);
        for (size_t j = 0; old_uses > 0 && j < lister->candidates.count; j++) {
            Term new = lister->candidates.items[j].term;
            if (i == j || !as_operand(routine, &new) || !can_stand_for(&new, &old) ||
                !lister_is_in_scope(lister, j, at))
                continue;
            Edit edit = {EDIT_RENAME, .at = at, .line = line, .term = new, .other = old};
            bool are_alike = term_is_special(&new) == term_is_special(&old);
            if (old_uses > 1) /* operand_edits.c replaces a single use */
                lister_add(lister, are_alike ? RANK_SUBSTITUTION : RANK_REMOTE, edit);

            /* A swap is listed once for each pair. */
            size_t new_uses = i < j ? routine_count_uses(routine, line, new.operand) : 0;
            if (new_uses == 0)
                continue;
            edit.is_mutual = true;
            lister_add(lister, line ? RANK_SUBSTITUTION : RANK_EXCHANGE, edit);
            if (line && old_uses + new_uses > 2)
                list_single_swaps(lister, edit);
        }
    }
}

static size_t count_uses_of_axis(const Routine *routine, Location line, unsigned axis) {
    size_t uses = 0;
    for (unsigned special = axis; special <= SPECIAL_NCTAID_Z; special += AXES)
        uses += routine_count_uses(routine, line, term_of_special(special).operand);
    return uses;
}

/* On a line, one axis replaces another. In a whole function, the two change places. */
static void list_axes(const Lister *lister, Location line, uint32_t at) {
    static const unsigned swapped[] = {ALL_FAMILIES, FAMILY_THREAD_INDEX, FAMILY_BLOCK_INDEX};
    for (unsigned from = 0; from < AXES; from++) {
        size_t uses = count_uses_of_axis(lister->routine, line, from);
        for (unsigned to = 0; to < AXES; to++) {
            if (to == from || !lister->has_axis[to])
                continue;
            Edit edit = {EDIT_AXES,         .at = at,     .line = line, .families = ALL_FAMILIES,
                         .from_axis = from, .to_axis = to};
            if (line && uses > 1)
                lister_add(lister, RANK_SLIGHT, edit);
            if (line || uses == 0 || from > to)
                continue;
            edit.is_mutual = true;
            for (size_t i = 0; i < COUNT_OF(swapped); i++) {
                edit.families = swapped[i];
                lister_add(lister, RANK_EXCHANGE, edit);
            }
        }
    }
}

void renaming_edits_list(const Lister *lister, Location line, uint32_t at) {
    list_axes(lister, line, at);
    list_names(lister, line, at);
}
