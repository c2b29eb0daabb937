#include "judge/compare.h"

#include <math.h>
#include <string.h>

/* Where there are many right answers, differing from the reference's is no mistake. */
static bool has_one_answer(const LabCall *call, size_t argument) {
    Comparison comparison = call->data[argument].comparison;
    return comparison != COMPARE_OWN && comparison != COMPARE_ANY_ORDER &&
           call_is_declared(call, argument) && call->request.arguments[argument].type != LAB_TEXT;
}

ElementState compare_element(const LabCall *call, size_t argument, size_t element) {
    if (!has_one_answer(call, argument))
        return ELEMENT_RIGHT;
    Array array;
    elements_of(&array, call, argument);
    return element_state(&array, element);
}

bool compare_belongs_at(const LabCall *call, size_t argument, size_t element, size_t place) {
    Array array;
    elements_of(&array, call, argument);
    Member wrong = element_find_wrong(&array, element_at(&array, array.actual, element),
                                      element_at(&array, array.expected, place));
    return !wrong.run;
}

bool compare_is_elementwise(const LabCall *call, size_t argument) {
    return call->data[argument].comparison == COMPARE_ELEMENTS && !call->part->is_program;
}

bool compare_is_streamed(const LabCall *call) {
    for (size_t i = 0; i < call->request.argument_count; i++)
        if (!compare_is_elementwise(call, i) || call->request.arguments[i].type == LAB_TEXT)
            return false;
    return call->request.mode == CALL_MODEL && !call->expects_error;
}

/* The fast path, with no branch in its loop. False only means that a closer look is needed: NaN and
 * infinity fail here even where they are the right answer. */
static bool floats_are_within(const Array *array, const float *actual, const float *expected,
                              size_t count) {
    unsigned outside = 0;
    double absolute = array->absolute, relative = array->relative;
    for (size_t i = 0; i < count; i++) {
        double right = expected[i];
        outside |= !(fabs(actual[i] - right) - relative * fabs(right) <= absolute);
    }
    return !outside;
}

bool compare_stretch(const LabCall *call, size_t argument, size_t first, size_t count,
                     const void *actual) {
    Array array;
    elements_of(&array, call, argument);
    count = first < array.count ? MIN_OF(count, array.count - first) : 0;
    const char *expected = element_at(&array, array.expected, first);
    const NumberRun *run = array.element.runs;
    if (count == 0 || memcmp(actual, expected, count * array.element.size) == 0)
        return true;
    bool is_float_output =
        run->scalar == LAB_FLOAT && !run->field && array.argument->direction != LAB_IN;
    if (is_float_output &&
        floats_are_within(&array, actual, (const float *)expected, count * run->count))
        return true;
    for (size_t i = 0; i < count; i++) {
        Member wrong = element_find_wrong(&array, element_at(&array, actual, i),
                                          element_at(&array, expected, i));
        if (wrong.run)
            return false;
    }
    return true;
}

/* Whether zeros would pass for every value. A few right values may really be near zero, so it takes
 * ENOUGH_RESULTS of them to blame the tolerance. Exact zeros do not count. */
static bool lets_zeros_pass(const Array *array) {
    enum {
        ENOUGH_RESULTS = 16
    };
    const Element *element = &array->element;
    size_t passing = 0;
    for (size_t i = 0; i < array->count; i++) {
        FOR_EACH_MEMBER(member, element) {
            double size = fabs(element_number(element_at(array, array->expected, i), member));
            if (isinf(size) || !(size <= array->absolute + array->relative * size))
                return false;
            passing += size != 0;
        }
    }
    return passing >= ENOUGH_RESULTS;
}

bool compare_rejects_zeros(const LabCall *call, Error *error) {
    for (size_t i = 0; call_is_declared(call, i) && !call->expects_error; i++) {
        if (!call->data[i].expected || !has_one_answer(call, i))
            continue;
        Array array;
        elements_of(&array, call, i);
        if (lets_zeros_pass(&array))
            return error_set(error, "the tolerance of `%s` in `%s` lets zeros pass for %s",
                             array.argument->name, call->part->name, call->case_name);
    }
    return true;
}
