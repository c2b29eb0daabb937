#include "vgpu/inquiry/shape_edits.h"

static bool is_arithmetic(Opcode opcode) {
    return opcode == OP_ADD || opcode == OP_SUB || opcode == OP_MUL || opcode == OP_DIV ||
           opcode == OP_REM;
}

static void list_regroupings(const Lister *lister, Edit edit) {
    const Routine *routine = lister->routine;
    const Instruction *outer = routine_code(routine, edit.at);
    if (!is_arithmetic(outer->opcode) || routine->sites[edit.at].addresses ||
        routine_is_scaling(routine, edit.at))
        return;
    edit.kind = EDIT_REGROUP;
    for (edit.inner_operand = 1; edit.inner_operand <= 2; edit.inner_operand++) {
        uint32_t at = 0;
        if (!routine_definition(routine, outer->operands[edit.inner_operand], &at))
            continue;
        Opcode inner = routine_code(routine, at)->opcode;
        bool is_associative = inner == outer->opcode && (inner == OP_ADD || inner == OP_MUL);
        if (is_arithmetic(inner) && !is_associative && !routine->sites[at].is_variable)
            lister_add(lister, RANK_EVIDENT, edit);
    }
}

/* Unoptimised, `a || b` sets its result to true, and then branches past `b` if `a` holds. */
static bool is_connective(const Routine *routine, uint32_t at) {
    const Instruction *branch = routine_code(routine, at);
    if (at == 0 || branch->opcode != OP_BRA || !branch->is_guarded)
        return false;
    const Instruction *setting = branch - 1;
    uint32_t source = 0;
    return setting->opcode == OP_MOV && setting->type == TYPE_PRED &&
           routine_is_merged(routine, setting->operands[0]) &&
           routine_definition(routine, setting->operands[1], &source) &&
           routine_code(routine, source)->opcode == OP_MOV &&
           routine_code(routine, source)->operands[1].kind == OPERAND_CONSTANT;
}

static bool are_alike(const Routine *routine, uint32_t one, uint32_t other) {
    return one != other && routine_code(routine, one)->type == routine_code(routine, other)->type;
}

static void list_reorderings(const Lister *lister, Edit edit) {
    enum {
        MOST_TO_ROTATE = 4
    };
    const Routine *routine = lister->routine;
    uint32_t first = routine_first_argument(routine, edit.at), *cycle = edit.cycle;
    edit.kind = EDIT_REORDER;
    for (cycle[0] = first; cycle[0] < edit.at; cycle[0]++) {
        for (cycle[1] = cycle[0] + 1; cycle[1] < edit.at; cycle[1]++) {
            if (!are_alike(routine, cycle[0], cycle[1]))
                continue;
            cycle[2] = cycle[1];
            lister_add(lister, RANK_EVIDENT, edit);
            for (cycle[2] = cycle[0] + 1; edit.at - first <= MOST_TO_ROTATE && cycle[2] < edit.at;
                 cycle[2]++)
                if (are_alike(routine, cycle[1], cycle[2]))
                    lister_add(lister, RANK_EVIDENT, edit);
        }
    }
}

void shape_edits_list(const Lister *lister, uint32_t at) {
    const Routine *routine = lister->routine;
    Edit edit = {.at = at};
    Subscripts subscripts;
    if (routine_code(routine, at)->opcode == OP_CALL) {
        list_reorderings(lister, edit);
    } else if (is_connective(routine, at)) {
        edit.kind = EDIT_CONNECTIVE;
        lister_add(lister, RANK_EVIDENT, edit);
    } else if (routine_is_subscripted_twice(routine, at, &subscripts)) {
        edit.kind = EDIT_TRANSPOSE;
        lister_add(lister, RANK_EVIDENT, edit);
    } else {
        list_regroupings(lister, edit);
    }
}
