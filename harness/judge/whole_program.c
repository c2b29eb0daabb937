#include "judge/whole_program.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Right text may have more digits and spaces than the reference's, and lines that are ignored. */
enum {
    TEXT_GROWTH = 4,
    TEXT_MARGIN = 1 << 20
};

static CallData *program_data(LabCall *call) {
    return &call->data[call->request.argument_count - 1];
}

void whole_program_begin(LabCall *call) {
    size_t index = call->request.argument_count - 1;
    CallArgument *argument = &call->request.arguments[index];
    argument->count = 1;
    call->data[index].input = call_allocate(call, index);
    call->data[index].given = true;
}

void lab_command_line(LabCall *call, const char *format, ...) {
    if (!call->part->is_program)
        call_misused(call, "lab_command_line is for a part with `is_program`");
    CallProgram *program = program_data(call)->input;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(program->command_line, sizeof program->command_line, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof program->command_line)
        call_misused(call, "a command line may have at most %zu characters",
                     sizeof program->command_line - 1);
}

void whole_program_take_inputs(LabCall *call) {
    for (size_t i = 0; call_is_declared(call, i); i++) {
        CallArgument *argument = &call->request.arguments[i];
        CallData *data = &call->data[i];
        if (argument->type != LAB_TEXT || argument->direction != LAB_IN)
            continue;
        argument->count = data->text.length;
        data->input = call_allocate(call, i);
        memcpy(data->input, text_string(&data->text), data->text.length);
    }
}

void whole_program_expect_outputs(LabCall *call) {
    CallProgram *program = program_data(call)->input;
    for (size_t i = 0; call_is_declared(call, i); i++) {
        CallArgument *argument = &call->request.arguments[i];
        if (argument->type == LAB_TEXT && argument->direction == LAB_OUT)
            argument->count = TEXT_GROWTH * call->data[i].text.length + TEXT_MARGIN;
        SET_FIELD(program->names[i], "%s", argument->name);
        program->sizes[i] = (int64_t)call_array_bytes(argument);
        program->is_input[i] = argument->direction == LAB_IN;
    }
}

/* False, with the cause, if no right output has that size. The size comes from the submission's
 * process, so it may be anything. */
static bool accept_size(const CallArgument *argument, CallData *data, int64_t size, Error *why) {
    size_t room = call_array_bytes(argument), due = room - data->unused * argument->element_size;
    if (size < 0)
        return error_set(why, "the program wrote no file `%s`", argument->name);
    if (argument->type != LAB_TEXT && (size_t)size != due)
        return error_set(why, "`%s` has %zu bytes, and should have %zu", argument->name,
                         (size_t)size, due);
    if (argument->type != LAB_TEXT)
        return true;
    if ((size_t)size >= room)
        return error_set(why, "`%s` has %zu bytes, and the right output has %zu", argument->name,
                         (size_t)size, data->text.length);
    char *text = data->actual;
    text[size] = '\0';
    if (strlen(text) != (size_t)size)
        return error_set(why, "`%s` should be text, but holds a zero byte", argument->name);
    return true;
}

bool whole_program_has_outputs(LabCall *call) {
    const CallProgram *program = program_data(call)->actual;
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallArgument *argument = &call->request.arguments[i];
        Error why;
        if (argument->direction == LAB_IN ||
            accept_size(argument, &call->data[i], program->sizes[i], &why))
            continue;
        Finding *finding = call_add_finding(call, FINDING_WRONG_OUTPUT);
        SET_FIELD(finding->message, "%s", why.message);
        return false;
    }
    return true;
}
