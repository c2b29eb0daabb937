#include "vgpu/inquiry/patch.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A shuffle's third source has these bits set, unless it is a shuffle up. */
    SHUFFLE_CLAMP = WARP_SIZE - 1,
};

/* ---- Rewriting the code. */

static void rename_axis(const Edit *edit, Operand *operand) {
    if (operand->kind != OPERAND_SPECIAL)
        return;
    uint32_t family = special_of(*operand) / AXES, axis = special_of(*operand) % AXES;
    if (!(edit->families >> family & 1))
        return;
    if (axis == edit->from_axis)
        axis = edit->to_axis;
    else if (edit->is_mutual && axis == edit->to_axis)
        axis = edit->from_axis;
    operand->offset = (family * AXES + axis) * WIDTH_32 * WARP_SIZE;
}

static void rename_operand(const Edit *edit, Operand *operand) {
    if (edit->kind == EDIT_AXES)
        rename_axis(edit, operand);
    else if (operands_equal(*operand, edit->other.operand))
        *operand = edit->term.operand;
    else if (edit->is_mutual && operands_equal(*operand, edit->term.operand))
        *operand = edit->other.operand;
}

static void rename_throughout(const Edit *edit) {
    Function *function = edit->routine->function;
    for (size_t at = 0; at < function->code.count; at++) {
        Instruction *instruction = &function->code.items[at];
        if ((edit->line && instruction->location != edit->line) ||
            (edit->kind == EDIT_SWAP && at != edit->at && at != edit->other_at))
            continue;
        for (size_t i = instruction_result_count(instruction); i < instruction->operand_count; i++)
            rename_operand(edit, &instruction->operands[i]);
    }
}

/* `a || b` presets its result to true, and branches past `b` if `a` holds. Negating both the preset
 * and the branch's guard makes it `a && b`, and the other way round. The negation is copied from
 * elsewhere in the function, so that it comes with the executor's handlers. */
static void change_connective(Function *function, uint32_t at) {
    Instruction *branch = &function->code.items[at], *setting = branch - 1;
    for (size_t i = 0; i < function->code.count; i++) {
        Instruction negation = function->code.items[i];
        if (negation.opcode != OP_NOT || negation.type != TYPE_PRED)
            continue;
        memcpy(negation.operands, setting->operands, sizeof negation.operands);
        negation.location = setting->location;
        *setting = negation;
        branch->guard.negated = !branch->guard.negated;
        return;
    }
}

static void reorder_arguments(const Patch *patch, Function *function) {
    const uint32_t *cycle = patch->edit->cycle;
    size_t length = edit_cycle_length(patch->edit);
    for (size_t i = 0; i < length; i++)
        function->code.items[cycle[i]].displacement =
            patch->original[cycle[(i + 1) % length]].displacement;
}

static bool changes_direction(const Edit *edit, const Instruction *original) {
    return edit->kind == EDIT_MODE && original->opcode == OP_SHFL &&
           (edit->mode == MODE_UP) != (original->mode == MODE_UP);
}

/* The operand that is to come from the spare register; EDIT_RESULT if none is. */
static uint32_t operand_edited(const Edit *edit, const Instruction *original) {
    if (changes_direction(edit, original))
        return instruction_result_count(original) + 2;
    return edit_is_of_operand(edit) ? edit->operand : EDIT_RESULT;
}

static void aim_at_instruction(Patch *patch, Instruction *target) {
    const Edit *edit = patch->edit;
    uint32_t operand = operand_edited(edit, target);
    if (operand != EDIT_RESULT)
        target->operands[operand] =
            (Operand){OPERAND_REGISTER, target->operands[operand].width, false, REGISTER_SINK};
    if (edit->kind == EDIT_MODE)
        target->mode = (uint8_t)edit->mode;
    if (edit->kind != EDIT_MODE || operand != EDIT_RESULT)
        patch->target = target;
}

void patch_apply(Patch *patch, const Edit *edit) {
    Function *function = edit->routine->function;
    *patch =
        (Patch){edit, alloc_copy(function->code.items, function->code.count * sizeof(Instruction))};
    if (edit->kind == EDIT_CONNECTIVE)
        change_connective(function, edit->at);
    else if (edit->kind == EDIT_REORDER)
        reorder_arguments(patch, function);
    else if (edit_is_renaming(edit))
        rename_throughout(edit);
    else
        aim_at_instruction(patch, &function->code.items[edit->at]);
}

void patch_revert(Patch *patch) {
    if (patch->edit) {
        Function *function = patch->edit->routine->function;
        memcpy(function->code.items, patch->original, function->code.count * sizeof(Instruction));
    }
    free(patch->original);
    *patch = (Patch){0};
}

/* ---- Computing values. */

static Number parameter_value(const Term *term, const Warp *warp, unsigned lane) {
    const Frame *frame = warp->frame;
    const uint8_t *parameters = warp->block->grid->parameters;
    if (frame->caller)
        parameters = lane_stack(warp, lane) + frame->local_start;
    Slot slot = frame->function->parameters.items[term->bits];
    uint64_t bits = 0;
    memcpy(&bits, parameters + slot.offset, MIN_OF(slot.size, sizeof bits));
    return number_from(bits, term->type);
}

static Number term_value(const Term *term, const Warp *warp, unsigned lane) {
    switch (term->kind) {
    case TERM_OPERAND:
        return number_from(lane_get(warp, term->operand, lane), term->type);
    case TERM_PARAMETER:
        return parameter_value(term, warp, lane);
    case TERM_BLOCK_START:
        return (Number)warp->special[SPECIAL_CTAID_X + term->bits][lane] *
               warp->special[SPECIAL_NTID_X + term->bits][lane];
    default:
        return number_from(term->bits, term->type);
    }
}

static Number stored_value(const Instruction *store, Warp *warp, unsigned lane) {
    uint64_t address = lane_get(warp, store->operands[0], lane) + (uint64_t)store->displacement;
    uint64_t available = 0, bits = 0;
    const uint8_t *bytes = exec_peek(warp, lane, address, &available);
    if (bytes)
        memcpy(&bits, bytes, MIN_OF(available, type_bits(store->type) / 8));
    return number_from(bits, store->type);
}

/* The new value of an operand or a result, for an edit of that operand. */
static uint64_t edited_bits(const Edit *edit, const Instruction *original, Warp *warp,
                            unsigned lane, Operand operand, PtxType type) {
    Number old = number_from(lane_get(warp, operand, lane), type);
    if (edit->kind == EDIT_ACCUMULATE)
        return number_bits(
            number_apply(edit->operation, type, stored_value(original, warp, lane), old), type);
    Number term = term_value(&edit->term, warp, lane);
    if (edit->kind == EDIT_REPLACE)
        return number_bits(term, type);
    if (edit->kind == EDIT_SUBSCRIPT)
        return lane_get(warp, operand, lane) + number_bits(term * edit->amount, TYPE_S64);
    return number_bits(number_apply(edit->operation, type, old, term), type);
}

static bool compares(const Instruction *test, unsigned relations, uint64_t a, uint64_t b) {
    Number left = number_from(a, test->type), right = number_from(b, test->type);
    if (!type_is_float(test->type) && !type_is_signed(test->type)) {
        uint64_t mask = UINT64_MAX >> (64 - type_bits(test->type));
        left = a & mask;
        right = b & mask;
    }
    return ((relations & RELATION_LESS) && left < right) ||
           ((relations & RELATION_EQUAL) && left == right) ||
           ((relations & RELATION_GREATER) && left > right);
}

static Number operand_value(const Instruction *instruction, size_t operand, const Warp *warp,
                            unsigned lane) {
    return number_from(lane_get(warp, instruction->operands[operand], lane),
                       routine_operand_type(instruction, operand));
}

static Number regrouped(const Edit *edit, const Instruction *outer, const Warp *warp,
                        unsigned lane) {
    uint32_t at = 0;
    routine_definition(edit->routine, outer->operands[edit->inner_operand], &at);
    const Instruction *inner = routine_code(edit->routine, at);
    Number left = operand_value(inner, 1, warp, lane), right = operand_value(inner, 2, warp, lane);
    Number third = operand_value(outer, other_operand(edit->inner_operand), warp, lane);
    if (edit->inner_operand == 1)
        right = number_apply(outer->opcode, outer->type, right, third);
    else
        left = number_apply(outer->opcode, outer->type, third, left);
    return number_apply(inner->opcode, outer->type, left, right);
}

/* Scales the index of the instruction `of` by the factor of the instruction `by`. */
static Number scaled(const Instruction *by, const Instruction *of, const Warp *warp,
                     unsigned lane) {
    return number_apply(by->opcode, TYPE_S64, operand_value(of, 1, warp, lane),
                        operand_value(by, 2, warp, lane));
}

static Number transposed(const Edit *edit, const Warp *warp, unsigned lane) {
    const Routine *routine = edit->routine;
    Subscripts subscripts;
    routine_is_subscripted_twice(routine, edit->at, &subscripts);
    const Instruction *row = routine_code(routine, subscripts.row);
    const Instruction *column = routine_code(routine, subscripts.column);
    return operand_value(routine_code(routine, subscripts.row_start), subscripts.base, warp, lane) +
           scaled(row, column, warp, lane) + scaled(column, row, warp, lane);
}

static uint64_t edited_result(const Edit *edit, const Instruction *original, Warp *warp,
                              unsigned lane) {
    PtxType type = routine_result_type(original);
    if (edit_replaces_or_combines(edit))
        return edited_bits(edit, original, warp, lane, original->operands[0], type);
    if (edit->kind == EDIT_REGROUP)
        return number_bits(regrouped(edit, original, warp, lane), type);
    if (edit->kind == EDIT_TRANSPOSE)
        return number_bits(transposed(edit, warp, lane), type);
    uint64_t a = lane_get(warp, original->operands[1], lane);
    uint64_t b = lane_get(warp, original->operands[2], lane);
    if (edit->kind == EDIT_RELATION)
        return compares(original, edit->relations, a, b);
    Number left = number_from(a, routine_operand_type(original, 1));
    Number right = number_from(b, routine_operand_type(original, 2));
    if (edit->kind == EDIT_REVERSE)
        return number_bits(number_apply(edit->operation, type, right, left), type);
    return number_bits(number_apply(edit->operation, type, left, right), type);
}

void patch_step(Patch *patch, Warp *warp, const Instruction *instruction, uint32_t active) {
    const Edit *edit = patch->edit;
    const Instruction *original = &patch->original[edit->at];
    /* The executor never switches warps after plain arithmetic, so this is the very next step. */
    if (patch->waiting == warp)
        FOR_EACH_LANE(lane, patch->lanes)
            lane_set(warp, original->operands[0], lane, edited_result(edit, original, warp, lane));
    patch->waiting = NULL;
    if (instruction != patch->target)
        return;
    uint32_t operand = operand_edited(edit, original);
    if (operand == EDIT_RESULT) {
        patch->waiting = warp;
        patch->lanes = active;
        return;
    }
    Operand old = original->operands[operand];
    FOR_EACH_LANE(lane, active) {
        uint64_t bits;
        if (edit->kind == EDIT_MODE)
            bits = lane_get(warp, old, lane) ^ SHUFFLE_CLAMP;
        else
            bits = edited_bits(edit, original, warp, lane, old,
                               routine_operand_type(original, operand));
        lane_set(warp, instruction->operands[operand], lane, bits);
    }
}
