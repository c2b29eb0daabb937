#include "judge/outputs.h"

#include <string.h>

#include "judge/compare.h"
#include "judge/comparers.h"
#include "judge/shapes.h"
#include "judge/whole_program.h"

typedef struct {
    size_t wrong, first, last;
    size_t untouched; /* of the wrong ones, how many still hold what they held before the call */
} Differences;

static Differences find_differences(const Array *array) {
    Differences found = {0};
    for (size_t i = 0; i < array->count; i++) {
        ElementState state = element_state(array, i);
        if (state == ELEMENT_RIGHT)
            continue;
        if (found.wrong++ == 0)
            found.first = i;
        found.last = i;
        if (state == ELEMENT_UNWRITTEN)
            found.untouched++;
    }
    return found;
}

static void append_number(Text *text, const char *element, Member member) {
    types_append_number(text, member.run->scalar, element + member.run->offset, member.index);
}

static void describe_first(const Array *array, bool is_returned, size_t index, Finding *finding) {
    const CallArgument *argument = array->argument;
    const char *before = element_at(array, array->before, index);
    const char *expected = element_at(array, array->expected, index);
    const char *actual = element_at(array, array->actual, index);
    Member member = element_wrong_member(array, index);
    Text note = {0};
    text_format(&note, "`%s", argument->name);
    if (argument->row_length)
        text_format(&note, "[%zu][%zu]", index / argument->row_length,
                    index % argument->row_length);
    else if (!is_returned)
        text_format(&note, "[%zu]", index);
    types_append_member(&note, member.run, member.index);
    if (element_same_bits(member, expected, before)) {
        text_format(&note, "` became ");
        append_number(&note, actual, member);
        text_format(&note, ", and should have been left alone");
    } else {
        text_format(&note, "` is ");
        if (element_same_bits(member, actual, before))
            text_format(&note, "untouched");
        else
            append_number(&note, actual, member);
        text_format(&note, ", and should be ");
        append_number(&note, expected, member);
    }
    SET_FIELD(finding->note, "%s", text_string(&note));
    text_free(&note);
}

static void describe(const LabCall *call, const Array *array, Differences found, Finding *finding) {
    const char *name = array->argument->name;
    size_t count = array->count, index = (size_t)(array->argument - call->request.arguments);
    bool is_returned = call->part->arguments[index].place == LAB_RETURNED;
    const char *fate = found.untouched == found.wrong ? "never written" : "wrong";
    const char *verb = found.wrong == 1 ? "is" : "are";
    if (array->argument->direction == LAB_IN) {
        SET_FIELD(finding->message, "`%s` is a const input, and %zu of its %zu values changed",
                  name, found.wrong, count);
    } else if (is_returned) {
        SET_FIELD(finding->message, "`%s` returned the wrong value", call->part->name);
    } else if (found.untouched == count) {
        SET_FIELD(finding->message, "`%s` was never written", name);
    } else if (count == 1) {
        SET_FIELD(finding->message, "the value of `%s` is wrong", name);
    } else if (found.wrong == count) {
        SET_FIELD(finding->message, "every value of `%s` is wrong", name);
    } else if (found.first + found.wrong == count) {
        SET_FIELD(
            finding->message, "the first %zu of %zu values of `%s` %s right and the last %zu %s %s",
            found.first, count, name, found.first == 1 ? "is" : "are", found.wrong, verb, fate);
    } else if (found.wrong == 1) {
        SET_FIELD(finding->message, "1 of the %zu values of `%s` is %s", count, name, fate);
    } else {
        SET_FIELD(finding->message, "%zu of the %zu values of `%s` are %s, from element %zu to %zu",
                  found.wrong, count, name, fate, found.first, found.last);
    }
    describe_first(array, is_returned, found.first, finding);
    if (array->data->comparison == COMPARE_MOST_ELEMENTS)
        SET_FIELD(finding->help, "at most %g%% of them may differ", 100 * array->data->allowance);
    else if (array->argument->direction != LAB_IN && found.untouched < count)
        shapes_explain(call, index, finding);
}

static WrongElement wrong_element(const Array *array, size_t argument, size_t index) {
    WrongElement wrong = {.argument = (uint32_t)argument + 1,
                          .is_untouched = element_state(array, index) == ELEMENT_UNWRITTEN,
                          .index = index};
    memcpy(wrong.bytes, element_at(array, array->actual, index),
           MIN_OF(array->element.size, sizeof wrong.bytes));
    return wrong;
}

static bool compare_elements(LabCall *call, size_t argument) {
    Array array;
    elements_of(&array, call, argument);
    if (compare_stretch(call, argument, 0, array.count, array.actual))
        return true;
    Differences found = find_differences(&array);
    if ((double)found.wrong <= array.data->allowance * (double)array.count)
        return true;
    describe(call, &array, found, call_add_finding(call, FINDING_WRONG_OUTPUT));
    if (found.untouched < array.count && !call->part->is_program &&
        call->part->arguments[argument].place != LAB_RETURNED)
        call->first_wrong = wrong_element(&array, argument, found.first);
    return false;
}

bool outputs_array_is_right(LabCall *call, size_t argument) {
    switch (call->data[argument].comparison) {
    case COMPARE_ANY_ORDER:
        return comparers_any_order(call, argument);
    case COMPARE_NORM:
        return comparers_norm(call, argument);
    case COMPARE_OWN:
        return comparers_own(call, argument);
    default:
        break;
    }
    if (call->request.arguments[argument].type == LAB_TEXT)
        return comparers_text(call, argument);
    return compare_elements(call, argument);
}

/* Compares the arrays that have, or that do not have, a comparison of check.c's own. */
static bool compare_group(LabCall *call, bool have_own) {
    for (size_t i = 0; call_is_declared(call, i); i++) {
        const CallArgument *argument = &call->request.arguments[i];
        bool is_input_file = call->part->is_program && argument->direction == LAB_IN;
        bool has_own = call->data[i].comparison == COMPARE_OWN;
        if (!call_is_compared(argument) || is_input_file || has_own != have_own)
            continue;
        if (!outputs_array_is_right(call, i))
            return false;
    }
    return true;
}

/* check.c's own comparison may rely on the other outputs, such as a length, so it goes last. */
static bool compare_arrays(LabCall *call) {
    if (call->part->is_program && !whole_program_has_outputs(call))
        return false;
    return compare_group(call, false) && compare_group(call, true);
}

static void describe_status(const LabCall *call, Finding *finding) {
    const CallResult *result = &call->result;
    const char *part = call->part->name;
    if (call->part->is_program && call->expects_error) {
        SET_FIELD(finding->message,
                  "the program ended with status 0 for inputs that it must refuse");
    } else if (call->part->is_program && result->returned.code != 0) {
        SET_FIELD(finding->message, "the program ended with status %d", result->returned.code);
    } else if (call->expects_error) {
        SET_FIELD(finding->message, "`%s` returned `cudaSuccess` for inputs that make it fail",
                  part);
        SET_FIELD(
            finding->help,
            "a kernel's error is returned only by a call that waits for the kernel. If a kernel "
            "launches another, only its own `cudaGetLastError()` shows that the launch failed");
    } else if (result->returned.code != 0) {
        SET_FIELD(finding->message, "`%s` returned `%s`", part, result->returned.name);
    } else {
        SET_FIELD(finding->message, "`%s` returned, but reading its results failed with `%s`", part,
                  result->afterwards.name);
        SET_FIELD(finding->help, "the caller's arrays must stay allocated: do not free them, and "
                                 "do not reset the device");
    }
}

bool outputs_are_right(LabCall *call) {
    const CallResult *result = &call->result;
    if (call->expects_error && result->returned.code != 0)
        return true;
    bool has_succeeded = result->returned.code == 0 && result->afterwards.code == 0;
    if (call->expects_error || !has_succeeded) {
        describe_status(call, call_add_finding(call, FINDING_WRONG_OUTPUT));
        return false;
    }
    /* Streamed arrays that were right have been compared already, and dropped. */
    return !result->has_data || compare_arrays(call);
}
