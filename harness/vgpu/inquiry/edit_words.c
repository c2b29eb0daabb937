#include "vgpu/inquiry/edit_words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/inquiry/expression.h"
#include "vgpu/inquiry/host_patch.h"
#include "vgpu/inquiry/record_words.h"

#define PASSES "the case passes with "

/* ---- Kernels. */

static const char *mode_name(Mode mode) {
    static const char *const names[] = {
        [MODE_AND] = "atomicAnd",         [MODE_OR] = "atomicOr",
        [MODE_XOR] = "atomicXor",         [MODE_ADD] = "atomicAdd",
        [MODE_MIN] = "atomicMin",         [MODE_MAX] = "atomicMax",
        [MODE_INC] = "atomicInc",         [MODE_DEC] = "atomicDec",
        [MODE_EXCH] = "atomicExch",       [MODE_UP] = "__shfl_up_sync",
        [MODE_DOWN] = "__shfl_down_sync", [MODE_BFLY] = "__shfl_xor_sync",
        [MODE_IDX] = "__shfl_sync"};
    return mode < COUNT_OF(names) && names[mode] ? names[mode] : "this call";
}

/* Whether the result goes on into an index or a comparison, and not into data. */
static bool leads_to_index(const Routine *routine, uint32_t at) {
    for (size_t links = 0; links < routine->function->code.count; links++) {
        const Instruction *instruction = routine_code(routine, at);
        if (routine_is_scaling(routine, at) || instruction->opcode == OP_SETP)
            return true;
        if (type_is_float(instruction->type) || instruction->opcode == OP_ST ||
            routine->sites[at].uses == 0)
            return !type_is_float(instruction->type) && instruction->opcode == OP_MOV;
        at = routine->sites[at].user;
    }
    return false;
}

/* The variable that a loop or a branch passes on through the instruction's result. */
static const char *variable_started(const Routine *routine, uint32_t at) {
    Operand merged = routine_code(routine, at)->operands[0];
    for (size_t i = 0; i < routine->function->code.count; i++) {
        const Instruction *other = routine_code(routine, i);
        if (other->opcode == OP_MOV && other->operands[1].kind == OPERAND_REGISTER &&
            other->operands[1].offset == merged.offset && routine_is_merged(routine, merged))
            return routine->sites[i].name.text;
    }
    return routine->sites[at].name.text;
}

static const Function *callee_after(const Routine *routine, uint32_t at) {
    while (at < routine->function->code.count && routine_code(routine, at)->opcode == OP_ST)
        at++;
    if (at == routine->function->code.count || routine_code(routine, at)->opcode != OP_CALL)
        return NULL;
    return routine->function->calls.items[routine_code(routine, at)->target].callee;
}

/* Words for what the edited value is, such as "the index "; empty if the operator around it says
 * enough. `shown` gets the operand to quote, or EDIT_RESULT for that whole operation. */
static Words role_of(const Edit *edit, uint32_t *shown) {
    const Routine *routine = edit->routine;
    const Instruction *instruction = routine_code(routine, edit->at);
    const Function *callee = callee_after(routine, edit->at);
    bool is_of_operand = edit_replaces_or_combines(edit) && edit->operand != EDIT_RESULT;
    Words role = {""};
    *shown = EDIT_RESULT;
    if (!is_of_operand)
        return role;
    if (routine_is_scaling(routine, edit->at))
        SET_FIELD(role.text, "the index ");
    else if (routine->sites[edit->at].is_symbol ||
             (routine->sites[edit->at].addresses && instruction->opcode != OP_ST))
        SET_FIELD(role.text, "the array ");
    else if (instruction->opcode == OP_MOV && *variable_started(routine, edit->at))
        SET_FIELD(role.text, "`%s` %s ", variable_started(routine, edit->at),
                  routine_is_merged(routine, instruction->operands[0]) ? "starting from"
                                                                       : "set to");
    else if (instruction->opcode == OP_ST && instruction->space == SPACE_LOCAL && callee)
        SET_FIELD(role.text, "`%s` given ", source_name(callee->name).text);
    else if (instruction->opcode == OP_ST)
        SET_FIELD(role.text, instruction->space == SPACE_LOCAL ? "the result " : "the value ");
    else if (number_has_operator(instruction->opcode) || instruction->opcode == OP_SETP)
        return role;
    *shown = edit->operand;
    return role;
}

/* After `int j = i`, both names have one register, so `i < j` would be quoted as `i < i`. */
static bool compares_namesakes(const Edit *edit) {
    Text left = {0}, right = {0};
    expression_append(&left, edit->routine, edit->at, 1, NULL);
    expression_append(&right, edit->routine, edit->at, 2, NULL);
    bool are_namesakes = strcmp(text_string(&left), text_string(&right)) == 0;
    text_free(&left);
    text_free(&right);
    return are_namesakes;
}

/* `x ^ 2` edited to `x * x ^ 2` may be near enough to pass, but it is nothing to recommend. */
static bool squares_before_caret(const Edit *edit) {
    const Instruction *instruction = routine_code(edit->routine, edit->at);
    return instruction->opcode == OP_XOR && edit->kind == EDIT_COMBINE &&
           edit->operation == OP_MUL && instruction->operands[2].kind == OPERAND_CONSTANT &&
           routine_constant(edit->routine, instruction->operands[2]) == 2;
}

static void describe_expression(const Edit *edit, Fact *fact) {
    uint32_t shown = 0;
    Words role = role_of(edit, &shown);
    Text before = {0}, after = {0};
    expression_append(&before, edit->routine, edit->at, shown, NULL);
    expression_append(&after, edit->routine, edit->at, shown, edit);
    if (edit->kind == EDIT_RELATION && compares_namesakes(edit)) {
        before.length = after.length = 0;
        text_format(&before, "%s",
                    number_relation(routine_code(edit->routine, edit->at)->relations));
        text_format(&after, "%s", number_relation(edit->relations));
    }
    const char *name = edit->routine->sites[edit->at].name.text;
    SET_FIELD(fact->label, "this has %s`%s`", role.text, text_string(&before));
    if (edit->kind == EDIT_COMBINE && edit->operand == EDIT_RESULT &&
        strcmp(name, edit->term.name.text) == 0) {
        SET_FIELD(fact->label, "this replaces the old value of `%s`", name);
        SET_FIELD(fact->help, PASSES "`%s=` in place of `=`",
                  number_operator(edit->operation, NULL));
    } else if (squares_before_caret(edit)) {
        SET_FIELD(fact->help, HELP_FOR_CARET);
    } else if (edit->kind == EDIT_RELATION && *number_relation(edit->relations) == '?') {
        SET_FIELD(fact->help,
                  "the case passes if `%s` is taken to be %s: the threads that this test turns "
                  "away still have work to do",
                  text_string(&before), edit->relations ? "always true" : "never true");
        fact->is_of_index = false;
    } else {
        SET_FIELD(fact->help, PASSES "%s`%s` in place of `%s`", role.text, text_string(&after),
                  text_string(&before));
    }
    text_free(&before);
    text_free(&after);
}

static void describe_subscript(const Edit *edit, Fact *fact) {
    Text array = {0};
    expression_append(&array, edit->routine, edit->at, edit->operand, NULL);
    SET_FIELD(fact->label, "this always uses element 0 of `%s`", text_string(&array));
    SET_FIELD(fact->help, PASSES "`%s[%s]` in its place", text_string(&array),
              edit->term.name.text);
    fact->is_of_index = true;
    text_free(&array);
}

static void describe_transposing(const Edit *edit, Fact *fact) {
    Subscripts subscripts;
    routine_is_subscripted_twice(edit->routine, edit->at, &subscripts);
    Text row = {0}, column = {0};
    expression_append(&row, edit->routine, subscripts.row, 1, NULL);
    expression_append(&column, edit->routine, subscripts.column, 1, NULL);
    SET_FIELD(fact->label, "the row and the column are the wrong way round");
    SET_FIELD(fact->help, PASSES "`[%s][%s]` in place of `[%s][%s]`", text_string(&column),
              text_string(&row), text_string(&row), text_string(&column));
    fact->is_of_index = true;
    text_free(&row);
    text_free(&column);
}

static void describe_connective(const Edit *edit, Fact *fact) {
    const Routine *routine = edit->routine;
    uint32_t source = 0;
    routine_definition(routine, routine_code(routine, edit->at - 1)->operands[1], &source);
    Operand constant = routine_code(routine, source)->operands[1];
    constant.width = WIDTH_32; /* a predicate is a mask of lanes */
    bool is_or = routine_constant(routine, constant) != 0;
    SET_FIELD(fact->label, "this has `%s`", is_or ? "||" : "&&");
    SET_FIELD(fact->help, PASSES "%s", is_or ? "`&&` in place of `||`" : "`||` in place of `&&`");
}

static void describe_reordering(const Edit *edit, Fact *fact) {
    const Routine *routine = edit->routine;
    const Function *callee = callee_after(routine, edit->at);
    size_t length = edit_cycle_length(edit);
    Text arguments = {0};
    for (uint32_t at = routine_first_argument(routine, edit->at); at < edit->at; at++) {
        uint32_t from = at;
        for (size_t i = 0; i < length; i++)
            if (edit->cycle[(i + 1) % length] == at)
                from = edit->cycle[i];
        text_format(&arguments, "%s", arguments.length ? ", " : "");
        expression_append(&arguments, routine, from, 1, NULL);
    }
    SET_FIELD(fact->label, "the arguments are in the wrong order");
    SET_FIELD(fact->help, PASSES "`%s(%s)`", callee ? source_name(callee->name).text : "",
              text_string(&arguments));
    text_free(&arguments);
}

static void describe_renaming(const Edit *edit, Fact *fact) {
    static const char *const families[] = {[FAMILY_THREAD_INDEX] = "`threadIdx`",
                                           [FAMILY_BLOCK_INDEX] = "`blockIdx`",
                                           [ALL_FAMILIES] = "the thread's and block's indices"};
    Words old, new, scope = {"on this line"};
    if (edit->kind == EDIT_AXES) {
        SET_FIELD(old.text, "`.%c`", "xyz"[edit->from_axis]);
        SET_FIELD(new.text, "`.%c`", "xyz"[edit->to_axis]);
    } else {
        SET_FIELD(old.text, "`%s`", edit->other.name.text);
        SET_FIELD(new.text, "`%s`", edit->term.name.text);
    }
    if (edit->kind == EDIT_SWAP)
        SET_FIELD(scope.text, "at one place on this line");
    else if (!edit->line && edit->kind == EDIT_AXES)
        SET_FIELD(scope.text, "in %s throughout `%s`", families[edit->families],
                  edit->routine->name.text);
    else if (!edit->line)
        SET_FIELD(scope.text, "throughout `%s`", edit->routine->name.text);
    if (edit->is_mutual) {
        SET_FIELD(fact->label, "%s and %s are the wrong way round", old.text, new.text);
        SET_FIELD(fact->help, PASSES "%s and %s swapped %s", old.text, new.text, scope.text);
    } else {
        SET_FIELD(fact->label, "this has %s", old.text);
        SET_FIELD(fact->help, PASSES "%s in place of each %s %s", new.text, old.text, scope.text);
    }
}

/* For an edit of the whole function, the first line that it changes. */
static Location first_line_renamed(const Edit *edit) {
    const Routine *routine = edit->routine;
    for (size_t at = 0; at < routine->function->code.count; at++) {
        const Instruction *instruction = routine_code(routine, at);
        for (size_t i = instruction_result_count(instruction); i < instruction->operand_count;
             i++) {
            Operand operand = instruction->operands[i];
            bool is_changed = edit->kind == EDIT_AXES
                                  ? operand.kind == OPERAND_SPECIAL
                                  : operands_equal(operand, edit->other.operand);
            if (is_changed)
                return instruction->location;
        }
    }
    return routine->start;
}

static void describe_kernel_edit(const Record *record, const Edit *edit, Fact *fact) {
    const Routine *routine = edit->routine;
    const Instruction *instruction = routine_code(routine, edit->at);
    fact->place = origin_at(routine->sites[edit->at].location);
    if (edit_is_renaming(edit)) {
        fact->place = origin_at(edit->line ? edit->line : first_line_renamed(edit));
        fact->is_of_index = !type_is_float(edit->term.type) && !edit->term.is_address;
        describe_renaming(edit, fact);
    } else if (edit->kind == EDIT_SUBSCRIPT) {
        describe_subscript(edit, fact);
    } else if (edit->kind == EDIT_TRANSPOSE) {
        describe_transposing(edit, fact);
    } else if (edit->kind == EDIT_CONNECTIVE) {
        describe_connective(edit, fact);
    } else if (edit->kind == EDIT_REORDER) {
        describe_reordering(edit, fact);
    } else if (edit->kind == EDIT_MODE) {
        SET_FIELD(fact->label, "this calls `%s`", mode_name(instruction->mode));
        SET_FIELD(fact->help, PASSES "`%s` in place of `%s`", mode_name(edit->mode),
                  mode_name(instruction->mode));
    } else if (!routine->is_users) {
        SET_FIELD(fact->label, "this takes the %s",
                  edit->operation == OP_MIN ? "greater" : "lesser");
        SET_FIELD(fact->help, PASSES "`%s` in place of `%s`", ptx_opcode_spelling(edit->operation),
                  ptx_opcode_spelling(instruction->opcode));
    } else if (edit->kind == EDIT_ACCUMULATE) {
        SET_FIELD(fact->label, "this replaces the old value");
        SET_FIELD(fact->help, PASSES "`%s=` in place of `=`",
                  number_operator(edit->operation, NULL));
    } else {
        fact->is_of_index = leads_to_index(routine, edit->at);
        describe_expression(edit, fact);
    }
    /* A variable that starts from a constant has no instruction on the line that declares it. */
    if (instruction->opcode == OP_MOV && edit_replaces_or_combines(edit) &&
        routine_is_merged(routine, instruction->operands[0])) {
        fact->line = listing_latest_setting(&record->listing, routine->start, instruction->location,
                                            variable_started(routine, edit->at));
    }
}

/* ---- Launches. */

static Words allocation_name(const Record *record, uint64_t ordinal) {
    for (size_t i = 0; i < record->buffers.count; i++)
        if (record->buffers.items[i].about.number == record->first_allocation + ordinal)
            return record_buffer_name(record, (uint32_t)i + 1);
    return (Words){"another buffer"};
}

static void describe_mismatches(const Record *record, const Launch *launch, Fact *fact) {
    Text text = {0};
    for (size_t i = 0; i < launch->kernel->parameters.count; i++) {
        const char *name = launch->kernel->parameters.items[i].name.text;
        for (size_t j = 0; j < record->request->argument_count; j++) {
            const CallArgument *argument = record->arrays[j].argument;
            Words own, given = launch_argument_name(record, launch, i);
            if (argument->place == LAB_VALUE)
                SET_FIELD(own.text, call_is_floating(argument->type) ? "%.6g" : "%.0f",
                          argument->value);
            else
                SET_FIELD(own.text, "`%s`", argument->name);
            if (strcmp(name, argument->name) == 0 && strcmp(own.text, given.text) != 0 &&
                argument->place != LAB_HOST)
                text_format(&text, "%sits `%s` is given %s, and not %s", text.length ? "; " : "",
                            name, given.text, own.text);
        }
    }
    SET_FIELD(fact->label, "the arguments do not match the kernel's parameters");
    SET_FIELD(fact->help,
              PASSES "each of the kernel's parameters given the argument of the same name: %s",
              text_string(&text));
    text_free(&text);
}

static void describe_fitting(const Record *record, const Edit *edit, Fact *fact) {
    const CallArgument *arguments = record->request->arguments;
    Text axes = {0};
    for (size_t axis = 0; axis < COUNT_OF(edit->covered); axis++)
        if (edit->covered[axis] > 0)
            text_format(&axes, "%swhose %c covers `%s`", axes.length ? " and " : "", "xyz"[axis],
                        arguments[edit->covered[axis] - 1].name);
    SET_FIELD(fact->help,
              PASSES "a grid %s. Divide each length by the block's size along the same axis, and "
                     "round up",
              text_string(&axes));
    text_free(&axes);
}

static void describe_launch_edit(const Record *record, const Edit *edit, Fact *fact) {
    static const char *const axes[] = {
        [1] = "x", [2] = "y", [3] = "x and y", [4] = "z", [7] = "x, y and z"};
    const Launch *launch = &record->launches.items[edit->example];
    const Parameter *parameters = launch->kernel->parameters.items;
    Dim3 blocks = launch->blocks, threads = launch->threads;
    SET_FIELD(fact->label, "this launches %s", launch_shape_name(launch).text);
    if (edit->kind == EDIT_MATCH_NAMES) {
        describe_mismatches(record, launch, fact);
    } else if (edit->kind == EDIT_FIT_GRID) {
        describe_fitting(record, edit, fact);
    } else if (edit->kind == EDIT_GROW) {
        Dim3 all = {blocks.x * threads.x, blocks.y * threads.y, blocks.z * threads.z};
        SET_FIELD(
            fact->help,
            PASSES
            "more blocks in %s: %s threads do not reach every element. Size each axis "
            "from the length that it covers, rounded up, or let each thread stride over the rest",
            axes[edit->axes], shape_name(all).text);
    } else if (edit->kind == EDIT_TURN_GRID) {
        SET_FIELD(fact->help,
                  PASSES "a grid of %u x %u blocks: its x and y are the wrong way round", blocks.y,
                  blocks.x);
    } else if (edit->kind == EDIT_MORE_SHARED) {
        SET_FIELD(fact->label, "this gives each block %" PRIu64 " bytes of shared memory",
                  record->stray.dynamic_bytes);
        SET_FIELD(fact->help, PASSES "more shared memory: the launch's third argument must be the "
                                     "size of the whole `extern __shared__` array, in bytes");
    } else if (edit->kind == EDIT_SWAP_SHAPES) {
        SET_FIELD(fact->help, PASSES "the two swapped: a launch is `<<<blocks, threads>>>`");
    } else if (edit->kind == EDIT_SWAP_ARGUMENTS) {
        SET_FIELD(fact->label, "two arguments are the wrong way round");
        SET_FIELD(fact->help, PASSES "the arguments for `%s` and `%s` swapped",
                  parameters[edit->parameter].name.text,
                  parameters[edit->other_parameter].name.text);
    } else {
        const Parameter *parameter = &parameters[edit->parameter];
        Words given = launch_argument_name(record, launch, edit->parameter), wanted;
        if (parameter->is_pointer)
            wanted = allocation_name(record, edit->allocation);
        else
            SET_FIELD(wanted.text, "`%s`", record->request->arguments[edit->part_argument].name);
        SET_FIELD(fact->label, "`%s` is given %s", parameter->name.text, given.text);
        SET_FIELD(fact->help, PASSES "%s%s as the argument for `%s`",
                  parameter->is_pointer ? "the start of " : "", wanted.text, parameter->name.text);
    }
}

/* ---- Copies and fills. */

static const char *const field_names[] = {[COPY_TO] = "destination",
                                          [COPY_FROM] = "source",
                                          [COPY_TO_PITCH] = "destination's pitch",
                                          [COPY_FROM_PITCH] = "source's pitch",
                                          [COPY_WIDTH] = "width",
                                          [COPY_HEIGHT] = "height",
                                          [COPY_DEPTH] = "depth",
                                          [COPY_FILL] = "value"};

static void describe_end(const Record *record, const Edit *edit, Fact *fact) {
    const RecordedCopy *recorded = &record->copies.items[edit->example];
    const char *end = field_names[edit->field];
    uint32_t buffer = edit->field == COPY_TO ? recorded->to : recorded->from;
    uint64_t offset =
        buffer ? recorded->copy.fields[edit->field] - buffer_at(record, buffer)->about.address : 0;
    Words name = record_buffer_name(record, buffer);
    if (offset)
        SET_FIELD(fact->label, "the %s is byte %" PRIu64 " of %s", end, offset, name.text);
    else
        SET_FIELD(fact->label, "the %s is the start of %s", end, name.text);
    if (edit->kind == EDIT_OTHER_END) {
        SET_FIELD(fact->help, PASSES "the start of %s as the %s",
                  allocation_name(record, edit->allocation).text, end);
        return;
    }
    Text shift = {0};
    if (edit->slices)
        text_format(&shift, "one slice further on");
    if (edit->rows)
        text_format(&shift, "%sone row further on", shift.length ? " and " : "");
    if (edit->amount)
        text_format(&shift, "%s%d bytes further %s", shift.length ? " and " : "",
                    abs((int)edit->amount), edit->amount < 0 ? "back" : "on");
    SET_FIELD(fact->help, PASSES "the %s %s", end, text_string(&shift));
    text_free(&shift);
}

static void describe_copy_edit(const Record *record, const Edit *edit, Fact *fact) {
    const HostCopy *copy = &record->copies.items[edit->example].copy;
    bool is_box = copy->fields[COPY_HEIGHT] * copy->fields[COPY_DEPTH] > 1;
    const char *field = edit->field == COPY_WIDTH && !is_box ? "size" : field_names[edit->field];
    if (edit->kind == EDIT_BORROW && edit->is_mutual) {
        SET_FIELD(fact->label, "two arguments are the wrong way round");
        SET_FIELD(fact->help, PASSES "the %s and the %s swapped", field,
                  field_names[edit->other_field]);
    } else if (edit->field == COPY_TO || edit->field == COPY_FROM) {
        describe_end(record, edit, fact);
    } else {
        HostCopy edited = *copy;
        host_patch_copy(edit, &(Trial){.memory = record->memory}, &edited);
        SET_FIELD(fact->label, "the %s is %" PRIu64 " here", field, copy->fields[edit->field]);
        SET_FIELD(fact->help, PASSES "a %s of %" PRIu64 " in place of %" PRIu64 "%s", field,
                  edited.fields[edit->field], copy->fields[edit->field],
                  edit->kind == EDIT_SCALE && edit->amount > 2
                      ? ": it counts bytes, and not elements"
                      : "");
    }
}

Fact edit_describe(const Record *record, const Edit *edit) {
    Fact fact = {.place = edit->origin};
    if (edit_is_of_kernel(edit))
        describe_kernel_edit(record, edit, &fact);
    else if (edit_is_of_copy(edit))
        describe_copy_edit(record, edit, &fact);
    else
        describe_launch_edit(record, edit, &fact);
    return fact;
}
