#include "judge/elements.h"

#include <math.h>
#include <string.h>

/* This sets the fields one by one. An initialiser would clear all of `element.runs`, which is
 * large, and this is called in loops. */
void elements_of(Array *array, const LabCall *call, size_t argument) {
    const CallData *data = &call->data[argument];
    array->argument = &call->request.arguments[argument];
    array->data = data;
    array->before = data->input;
    array->expected = data->expected ? data->expected : data->input;
    array->actual = data->actual;
    array->count = array->argument->count - data->unused;
    bool is_const = array->argument->direction == LAB_IN;
    array->absolute = is_const ? 0 : data->absolute_tolerance;
    array->relative = is_const ? 0 : data->relative_tolerance;
    types_describe(&call->part->arguments[argument], &array->element);
}

bool element_same_bits(Member member, const char *a, const char *b) {
    size_t size = call_type_size(member.run->scalar);
    size_t offset = member.run->offset + member.index * size;
    return memcmp(a + offset, b + offset, size) == 0;
}

/* The test is "within the tolerance", and not "not beyond it", so that NaN fails. */
static bool is_within(const Array *array, Member member, const char *actual, const char *expected) {
    double right = element_number(expected, member);
    double allowed = array->absolute + array->relative * fabs(right);
    if (array->argument->direction == LAB_IN || isinf(right))
        return false;
    /* Integers are left to the comparison of bits unless a tolerance is meant for them, since two
     * large ones may round to the same double. A struct's tolerance is only for its floats. */
    if (!call_is_floating(member.run->scalar) && (allowed < 1 || member.run->field))
        return false;
    return fabs(element_number(actual, member) - right) <= allowed;
}

Member element_find_wrong(const Array *array, const char *actual, const char *expected) {
    FOR_EACH_MEMBER(member, &array->element)
        if (!is_within(array, member, actual, expected) &&
            !element_same_bits(member, actual, expected))
            return member;
    return (Member){0};
}

Member element_wrong_member(const Array *array, size_t index) {
    return element_find_wrong(array, element_at(array, array->actual, index),
                              element_at(array, array->expected, index));
}

ElementState element_state(const Array *array, size_t index) {
    if (index >= array->count || !element_wrong_member(array, index).run)
        return ELEMENT_RIGHT;
    bool is_as_before = memcmp(element_at(array, array->actual, index),
                               element_at(array, array->before, index), array->element.size) == 0;
    return is_as_before ? ELEMENT_UNWRITTEN : ELEMENT_WRONG;
}
