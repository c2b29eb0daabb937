#include "vgpu/inquiry/stray.h"

#include <string.h>

#include "vgpu/exec/internal.h"
#include "vgpu/inquiry/expression.h"

enum {
    DEEPEST = 12,
    MOST_VARIABLES = 6,
};

typedef struct {
    const Routine *routine;
    const Warp *warp;
    unsigned lane;
    Text text;
    int count;
} Variables;

static void list_variable(Variables *variables, const char *name, Operand operand, PtxType type) {
    Words told;
    SET_FIELD(told.text, " %s = ", name);
    if (variables->count == MOST_VARIABLES || strstr(text_string(&variables->text), told.text))
        return;
    Name value = number_name(lane_get(variables->warp, operand, variables->lane), type);
    text_format(&variables->text, "%s%s%s", variables->count > 0 ? "," : ", with", told.text,
                value.text);
    variables->count++;
}

/* Lists the integers that the operand is made from, as far back as the nearest with a name. */
static void list_variables(Variables *variables, Operand operand, int depth) {
    const Routine *routine = variables->routine;
    uint32_t at = 0;
    if (operand.kind == OPERAND_SPECIAL && special_name(special_of(operand)))
        list_variable(variables, special_name(special_of(operand)), operand, TYPE_U32);
    if (depth > DEEPEST || !routine_definition(routine, operand, &at))
        return;
    const Instruction *instruction = routine_code(routine, at);
    const Site *site = &routine->sites[at];
    if (!*site->name.text) {
        for (size_t i = instruction_result_count(instruction); i < instruction->operand_count; i++)
            list_variables(variables, instruction->operands[i], depth + 1);
    } else if (operand.width != WIDTH_PREDICATE && !routine_is_address(routine, at)) {
        list_variable(variables, site->name.text, operand, routine_result_type(instruction));
    }
}

/* The address's operand, or for a call of an atomic function, that of its first argument. */
static uint32_t find_address(const Routine *routine, uint32_t *at) {
    const Instruction *instruction = routine_code(routine, *at);
    if (instruction->opcode != OP_CALL)
        return instruction_result_count(instruction);
    *at = routine_first_argument(routine, *at);
    return 1;
}

static void describe_access(StrayAccess *stray, Variables *variables, uint32_t at) {
    const Routine *routine = variables->routine;
    uint32_t operand = find_address(routine, &at);
    Text seen = {0};
    text_format(&seen, "the element is `");
    expression_append_element(&seen, routine, at, operand);
    text_format(&seen, "`");
    list_variables(variables, routine_code(routine, at)->operands[operand], 0);
    while (at > 0 && !(routine_code(routine, at)->opcode == OP_SETP && routine->sites[at].has_run))
        at--;
    if (at > 0) {
        stray->test = routine_code(routine, at)->location;
        list_variables(variables, routine_code(routine, at)->operands[1], 0);
        list_variables(variables, routine_code(routine, at)->operands[2], 0);
    }
    if (!strstr(seen.data, "...")) /* every part of the expression is known */
        SET_FIELD(stray->seen, "%s%s", seen.data, text_string(&variables->text));
    text_free(&seen);
    text_free(&variables->text);
}

/* Whether the nearest buffer is one of the part's arrays or a variable, whose size is not
 * in doubt. */
static bool is_nearest_named(const Record *record, uint64_t address) {
    uint64_t least = UINT64_MAX;
    bool is_named = false;
    for (size_t i = 0; i < record->buffers.count; i++) {
        const Allocation *about = &record->buffers.items[i].about;
        uint64_t distance = about->address - address;
        if (address >= about->address)
            distance = address - MIN_OF(address, about->address + about->size);
        if (distance < least) {
            least = distance;
            is_named = about->name[0] != '\0';
        }
    }
    return is_named;
}

void stray_note_fault(Record *record, const Fault *fault) {
    record->has_faulted = record->is_cut_short = true;
    StrayAccess *stray = &record->stray;
    Warp *warp = fault->warp;
    *stray = (StrayAccess){warp->block->index, .dynamic_bytes = UINT64_MAX};
    if (fault->kind != FAULT_ADDRESS || record->has_unseen_work)
        return;
    Frame *faulted = warp->frame, *frame = faulted;
    uint32_t at = (uint32_t)(fault->instruction - frame->function->code.items);
    bool is_atomic = fault->access == ACCESS_ATOMIC;
    /* An atomic faults inside one of the toolkit's functions, so go out to the student's call. */
    while (is_atomic && frame->caller && !record_routine(record, frame->function)->is_users) {
        at = frame->call;
        frame = frame->caller;
    }
    const Routine *routine = record_routine(record, frame->function);
    if (!routine->is_users)
        return;
    stray->location = routine_code(routine, at)->location;
    stray->is_first_thread = stray->block == 0 && warp->first_thread + fault->lane == 0;
    stray->is_shared = fault->shared != NULL;
    stray->is_named = !fault->shared && is_nearest_named(record, fault->address);
    if (fault->shared && fault->shared->variable->is_extern)
        stray->dynamic_bytes = warp->block->grid->dynamic_shared;
    warp_enter(warp, frame);
    describe_access(stray, &(Variables){routine, warp, fault->lane}, at);
    warp_enter(warp, faulted);
}
