#include "judge/compare.h"

#include <math.h>
#include <string.h>

#include "judge/shapes.h"

typedef struct {
    const CallArgument *argument;
    const CallData *data;
    const void *expected;
} Array;

typedef struct {
    size_t wrong, first, last;
    size_t untouched; /* of the wrong ones, how many still hold what they held before the call */
    size_t not_a_number;
} Differences;

static bool same_bits(const Array *array, const void *a, const void *b, size_t index) {
    size_t size = call_type_size(array->argument->type);
    return memcmp((const char *)a + index * size, (const char *)b + index * size, size) == 0;
}

/* Asks "within", not "beyond", so that NaN fails. */
static bool is_within(const Array *array, size_t index, double actual) {
    double expected = call_load_element(array->argument->type, array->expected, index);
    if (array->argument->direction == LAB_IN || isinf(expected))
        return false;
    return fabs(actual - expected) <=
           array->data->absolute_tolerance + array->data->relative_tolerance * fabs(expected);
}

static Array array_of(const LabCall *call, size_t argument) {
    const CallData *data = &call->data[argument];
    return (Array){&call->request.arguments[argument], data,
                   data->expected ? data->expected : data->input};
}

static ElementState state_of(const Array *array, size_t index) {
    const CallData *data = array->data;
    if (is_within(array, index, call_load_element(array->argument->type, data->actual, index)) ||
        same_bits(array, data->actual, array->expected, index))
        return ELEMENT_RIGHT;
    return same_bits(array, data->actual, data->input, index) ? ELEMENT_UNWRITTEN : ELEMENT_WRONG;
}

ElementState compare_element(const LabCall *call, size_t argument, size_t element) {
    Array array = array_of(call, argument);
    return state_of(&array, element);
}

bool compare_belongs_at(const LabCall *call, size_t argument, size_t element, size_t place) {
    Array array = array_of(call, argument);
    return is_within(&array, place,
                     call_load_element(array.argument->type, array.data->actual, element));
}

static Differences find_differences(const Array *array) {
    Differences found = {0};
    const CallData *data = array->data;
    if (memcmp(data->actual, array->expected, call_array_bytes(array->argument)) == 0)
        return found;
    for (size_t i = 0; i < array->argument->count; i++) {
        ElementState state = state_of(array, i);
        if (state == ELEMENT_RIGHT)
            continue;
        if (found.wrong++ == 0)
            found.first = i;
        found.last = i;
        if (state == ELEMENT_UNWRITTEN)
            found.untouched++;
        else if (isnan(call_load_element(array->argument->type, data->actual, i)))
            found.not_a_number++;
    }
    return found;
}

static void describe_first(const Array *array, size_t index, Finding *finding) {
    const CallArgument *argument = array->argument;
    char element[96];
    if (argument->row_length)
        SET_FIELD(element, "%s[%zu][%zu]", argument->name, index / argument->row_length,
                  index % argument->row_length);
    else
        SET_FIELD(element, "%s[%zu]", argument->name, index);
    int digits = argument->type == LAB_FLOAT ? 9 : 17;
    double actual = call_load_element(argument->type, array->data->actual, index);
    double expected = call_load_element(argument->type, array->expected, index);
    if (same_bits(array, array->expected, array->data->input, index))
        SET_FIELD(finding->note, "`%s` became %.*g, and should have been left alone", element,
                  digits, actual);
    else if (same_bits(array, array->data->actual, array->data->input, index))
        SET_FIELD(finding->note, "`%s` is untouched, and should be %.*g", element, digits,
                  expected);
    else
        SET_FIELD(finding->note, "`%s` is %.*g, and should be %.*g", element, digits, actual,
                  digits, expected);
}

static void describe(const LabCall *call, const Array *array, Differences found, Finding *finding) {
    const char *name = array->argument->name;
    size_t count = array->argument->count;
    const char *fate = found.untouched == found.wrong ? "never written" : "wrong";
    const char *verb = found.wrong == 1 ? "is" : "are";
    if (array->argument->direction == LAB_IN) {
        SET_FIELD(finding->message, "`%s` is a const input, and %zu of its %zu values changed",
                  name, found.wrong, count);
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
    describe_first(array, found.first, finding);
    if (array->argument->direction != LAB_IN && found.untouched < count)
        shapes_explain(call, (size_t)(array->argument - call->request.arguments), finding);
    if (!finding->help[0] && found.not_a_number)
        SET_FIELD(finding->help, "NaN often comes from reading memory that nothing has written");
}

static WrongElement wrong_element(const Array *array, size_t argument, size_t index) {
    size_t size = call_type_size(array->argument->type);
    WrongElement wrong = {.argument = (uint32_t)argument + 1,
                          .is_untouched = state_of(array, index) == ELEMENT_UNWRITTEN,
                          .index = index};
    memcpy(wrong.bytes, (const char *)array->data->actual + index * size, size);
    return wrong;
}

static bool compare_arrays(LabCall *call) {
    for (size_t i = 0; i < call->request.argument_count; i++) {
        Array array = array_of(call, i);
        if (!call_is_compared(array.argument))
            continue;
        Differences found = find_differences(&array);
        if (found.wrong) {
            describe(call, &array, found, call_add_finding(call, FINDING_WRONG_OUTPUT));
            if (found.untouched < array.argument->count)
                call->first_wrong = wrong_element(&array, i, found.first);
            return false;
        }
    }
    return true;
}

bool compare_result(LabCall *call) {
    const CallResult *result = &call->result;
    if (call->expects_error && result->returned.code != 0)
        return true;
    if (!call->expects_error && result->returned.code == 0 && result->afterwards.code == 0)
        return !result->has_data || compare_arrays(call);

    const char *part = call->part->name;
    Finding *finding = call_add_finding(call, FINDING_WRONG_OUTPUT);
    if (call->expects_error) {
        SET_FIELD(finding->message, "`%s` returned `cudaSuccess` for inputs that make it fail",
                  part);
        SET_FIELD(finding->help,
                  "a kernel's error shows only in a call that waits for the kernel, and a child's "
                  "refused launch only in its parent's `cudaGetLastError()`");
    } else if (result->returned.code != 0) {
        SET_FIELD(finding->message, "`%s` returned `%s`", part, result->returned.name);
    } else {
        SET_FIELD(finding->message, "`%s` returned, but reading its results failed with `%s`", part,
                  result->afterwards.name);
        SET_FIELD(finding->help, "the caller's arrays must stay allocated: do not free them, and "
                                 "do not reset the device");
    }
    return false;
}

/* A few results may honestly be near zero, and so may any number of exact zeros. */
bool compare_has_teeth(const LabCall *call, Error *error) {
    enum {
        ENOUGH_RESULTS = 16
    };
    for (size_t i = 0; i < call->request.argument_count && !call->expects_error; i++) {
        const Array array = {&call->request.arguments[i], &call->data[i], call->data[i].expected};
        size_t passing = 0;
        size_t element = 0;
        for (; array.expected && element < array.argument->count; element++) {
            if (!is_within(&array, element, 0))
                break;
            passing += call_load_element(array.argument->type, array.expected, element) != 0;
        }
        if (element == array.argument->count && passing >= ENOUGH_RESULTS)
            return error_set(error, "the tolerance of `%s` in `%s` lets zeros pass for %s",
                             array.argument->name, call->part->name, call->case_name);
    }
    return true;
}
