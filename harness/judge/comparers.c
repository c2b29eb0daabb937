#include "judge/comparers.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "judge/elements.h"

/* ---- Choosing one. */

static CallData *choose(LabCall *call, const char *name, Comparison comparison) {
    size_t index = call_find_output(call, name);
    CallData *data = &call->data[index];
    if (data->comparison != COMPARE_ELEMENTS)
        call_misused(call, "`%s` was given two ways to be compared; choose one", name);
    if (call->request.arguments[index].type == LAB_TEXT && comparison != COMPARE_OWN)
        call_misused(call, "`%s` is text, which is compared by words or with lab_compare_with",
                     name);
    data->comparison = comparison;
    return data;
}

void lab_any_order(LabCall *call, const char *name) {
    choose(call, name, COMPARE_ANY_ORDER);
}

static double checked_share(const LabCall *call, double share) {
    if (!(share >= 0 && share < 1))
        call_misused(call, "a share is from 0 to below 1, not %g: 1%% is 0.01", share);
    return share;
}

void lab_allow_wrong(LabCall *call, const char *name, double share) {
    choose(call, name, COMPARE_MOST_ELEMENTS)->allowance = checked_share(call, share);
}

void lab_norm_tolerance(LabCall *call, const char *name, double relative) {
    choose(call, name, COMPARE_NORM)->allowance = checked_share(call, relative);
}

void lab_compare_with(LabCall *call, const char *name, CheckStep compare) {
    choose(call, name, COMPARE_OWN)->compare = compare;
}

/* ---- In any order. */

/* Sorts elements by their first number, then by their second, and so on. NaN goes last. */
static int order_elements(const void *a, const void *b, void *context) {
    const Element *element = context;
    FOR_EACH_MEMBER(member, element) {
        double x = element_number(a, member), y = element_number(b, member);
        if (isnan(x) != isnan(y))
            return isnan(x) ? 1 : -1;
        if (x < y || x > y)
            return x < y ? -1 : 1;
        /* Only 64-bit integers can differ, and yet be equal as doubles. */
        if (!call_is_floating(member.run->scalar) && !element_same_bits(member, a, b)) {
            size_t offset = member.run->offset + member.index * sizeof(uint64_t);
            return memcmp((const char *)a + offset, (const char *)b + offset, sizeof(uint64_t));
        }
    }
    return 0;
}

static char *sorted_copy(Array *array, const char *elements) {
    char *copy = alloc_copy(elements, array->count * array->element.size);
    qsort_r(copy, array->count, array->element.size, order_elements, &array->element);
    return copy;
}

static void append_element(Text *text, const Element *element, const char *bytes) {
    bool is_one = element->run_count == 1 && element->runs[0].count == 1;
    const char *separator = is_one ? "" : "{";
    for (const NumberRun *run = element->runs; run < element->runs + element->run_count; run++) {
        for (size_t i = 0; i < run->count; i++) {
            text_format(text, "%s", separator);
            types_append_number(text, run->scalar, bytes + run->offset, i);
            separator = ", ";
        }
    }
    text_format(text, "%s", is_one ? "" : "}");
}

/* Walks the two sorted arrays together, and counts the expected elements that have no match.
 * `first` gets the first of those. */
static size_t count_missing(Array *array, const char *actual, const char *expected,
                            const char **first) {
    size_t missing = 0;
    for (size_t due = 0, found = 0; due < array->count;) {
        const char *wanted = element_at(array, expected, due),
                   *offered = element_at(array, actual, found);
        if (found < array->count && !element_find_wrong(array, offered, wanted).run) {
            due++;
            found++;
        } else if (found < array->count && order_elements(offered, wanted, &array->element) < 0) {
            found++;
        } else {
            if (missing++ == 0)
                *first = wanted;
            due++;
        }
    }
    return missing;
}

bool comparers_any_order(LabCall *call, size_t argument) {
    Array array;
    elements_of(&array, call, argument);
    if (array.count == 0)
        return true;
    char *actual = sorted_copy(&array, array.actual),
         *expected = sorted_copy(&array, array.expected);
    const char *first = NULL;
    size_t missing = count_missing(&array, actual, expected, &first);
    if (first) {
        Finding *finding = call_add_finding(call, FINDING_WRONG_OUTPUT);
        Text value = {0};
        append_element(&value, &array.element, first);
        SET_FIELD(finding->message,
                  "`%s` lacks %zu of the %zu values that it should hold, in any order",
                  array.argument->name, missing, array.count);
        SET_FIELD(finding->note, "one that is missing is %s", text_string(&value));
        text_free(&value);
    }
    free(actual);
    free(expected);
    return missing == 0;
}

/* ---- By the norm of the error. */

bool comparers_norm(LabCall *call, size_t argument) {
    Array array;
    elements_of(&array, call, argument);
    const Element *element = &array.element;
    double error_squared = 0, size_squared = 0;
    for (size_t i = 0; i < array.count; i++) {
        const char *actual = element_at(&array, array.actual, i),
                   *expected = element_at(&array, array.expected, i);
        FOR_EACH_MEMBER(member, element) {
            double right = element_number(expected, member),
                   gap = element_number(actual, member) - right;
            /* Padding that the reference left alone is NaN. */
            error_squared += element_same_bits(member, actual, expected) ? 0 : gap * gap;
            size_squared += isfinite(right) ? right * right : 0;
        }
    }
    if (sqrt(error_squared) <= array.data->allowance * sqrt(size_squared))
        return true;
    Finding *finding = call_add_finding(call, FINDING_WRONG_OUTPUT);
    if (isnan(error_squared))
        SET_FIELD(finding->message, "some values of `%s` were never written, or are NaN",
                  array.argument->name);
    else
        SET_FIELD(finding->message,
                  "the norm of the error in `%s` is %.2g times the norm of the right answer, and "
                  "the limit is %g",
                  array.argument->name, sqrt(error_squared / size_squared), array.data->allowance);
    return false;
}

/* ---- The author's own. */

bool lab_check(LabCall *call, bool holds, const char *message_format, ...) {
    if (!call->is_comparing)
        call_misused(call, "lab_check is for a function that was given to lab_compare_with");
    if (holds || findings_of_kind(&call->findings, FINDING_WRONG_OUTPUT))
        return holds;
    Finding *finding = call_add_finding(call, FINDING_WRONG_OUTPUT);
    va_list arguments;
    va_start(arguments, message_format);
    vsnprintf(finding->message, sizeof finding->message, message_format, arguments);
    va_end(arguments);
    return false;
}

bool comparers_own(LabCall *call, size_t argument) {
    Error fault;
    call->is_comparing = true;
    bool has_run = call_run_step(call, call->data[argument].compare, &fault);
    call->is_comparing = false;
    /* If it crashed after it had found the output wrong, that verdict stands. */
    if (findings_of_kind(&call->findings, FINDING_WRONG_OUTPUT))
        return false;
    if (!has_run)
        call->fault = fault;
    return has_run;
}
