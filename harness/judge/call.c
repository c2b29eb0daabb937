#include "judge/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "judge/fenced.h"

_Noreturn void call_misused(const LabCall *call, const char *format, ...) {
    Error why;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why.message, sizeof why.message, format, arguments);
    va_end(arguments);
    guard_escape(why.message, call->part->prepare);
}

bool call_is_declared(const LabCall *call, size_t index) {
    return index < call->request.argument_count && call->part->arguments[index].name;
}

size_t call_find_argument(const LabCall *call, const char *name) {
    for (size_t i = 0; call_is_declared(call, i); i++)
        if (strcmp(call->part->arguments[i].name, name) == 0)
            return i;
    call_misused(call, "there is no argument `%s`", name);
}

size_t call_find_array(const LabCall *call, const char *name) {
    size_t index = call_find_argument(call, name);
    if (call->request.arguments[index].place == LAB_VALUE)
        call_misused(call, "`%s` is not an array", name);
    return index;
}

size_t call_find_output(const LabCall *call, const char *name) {
    size_t index = call_find_array(call, name);
    if (!call_is_output(&call->request.arguments[index]))
        call_misused(call, "`%s` is not an output", name);
    return index;
}

void *call_allocate(const LabCall *call, size_t index) {
    const CallArgument *argument = &call->request.arguments[index];
    void *bytes = fenced_allocate(call_array_bytes(argument));
    if (!bytes)
        call_misused(call, "there is not enough memory for `%s`", argument->name);
    return bytes;
}

size_t call_largest_array(const LabCall *call) {
    size_t largest = 0;
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallArgument *argument = &call->request.arguments[i];
        /* Text is in no memory of the device's, and a number in it takes about 8 characters. */
        size_t count = argument->type == LAB_TEXT ? call->data[i].text.length / 8 : argument->count;
        largest = MAX_OF(largest, count);
    }
    return largest;
}

Finding *call_add_finding(LabCall *call, FindingKind kind) {
    ARRAY_PUSH(call->findings, (Finding){.kind = kind, .count = 1});
    return &ARRAY_LAST(call->findings);
}

void call_append_case_name(Text *name, const LabPart *part, const LabCase *lab_case,
                           const size_t *size) {
    if (lab_case->hidden) {
        text_format(name, "hidden case %u", lab_case->hidden);
        return;
    }
    text_format(name, "%s", lab_case->name ? lab_case->name : "");
    bool has_brackets = lab_case->name && part->axes[0];
    if (has_brackets)
        text_format(name, " (");
    for (size_t i = 0; i < LAB_MAX_AXES && part->axes[i]; i++)
        text_format(name, "%s%s = %zu", i ? ", " : "", part->axes[i], size[i]);
    if (has_brackets)
        text_format(name, ")");
}

const char *lab_case_name(const LabCall *call) {
    return call->lab_case->name ? call->lab_case->name : "";
}

bool call_run_step(LabCall *call, CheckStep step, Error *error) {
    GuardFailure failure;
    if (guard_run(step, call, call->size, &failure))
        return true;
    return error_set(error, "%sthe checks of `%s` failed for %s: %s", failure.place.message,
                     call->part->name, call->case_name, failure.why.message);
}

void call_forget_result(LabCall *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        free(call->data[i].origins);
        call->data[i].origins = NULL;
    }
    free(call->printed);
    free(call->findings.items);
    call->printed = NULL;
    call->findings = (Findings){0};
    call->result = (CallResult){0};
    call->first_wrong = (WrongElement){0};
    call->fault = (Error){0};
    call->is_past_budget = false;
}

void call_free(LabCall *call) {
    call_forget_result(call);
    for (size_t i = 0; i < call->request.argument_count; i++) {
        size_t bytes = call_array_bytes(&call->request.arguments[i]);
        fenced_release(call->data[i].input, bytes);
        fenced_release(call->data[i].expected, bytes);
        fenced_release(call->data[i].actual, bytes);
        text_free(&call->data[i].text);
        for (size_t j = 0; j < call->data[i].ignored_lines.count; j++)
            free(call->data[i].ignored_lines.items[j]);
        free(call->data[i].ignored_lines.items);
    }
    for (size_t i = 0; i < call->files_read.count; i++)
        free(call->files_read.items[i]);
    free(call->files_read.items);
}
