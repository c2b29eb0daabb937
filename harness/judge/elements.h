/* An array of a call, seen as elements that are right or wrong, whatever their type. */
#ifndef JUDGE_ELEMENTS_H
#define JUDGE_ELEMENTS_H

#include "judge/call.h"
#include "judge/types.h"

typedef struct {
    const CallArgument *argument;
    const CallData *data;
    const char *before, *expected, *actual;
    size_t count; /* of the elements that are compared */
    double absolute, relative;
    Element element;
} Array;

/* One number within an element. */
typedef struct {
    const NumberRun *run; /* null if there is none */
    size_t index;
} Member;

/* Loops over the numbers of an Element. It is two loops, so `break` does not leave it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is the name of a variable. */
#define FOR_EACH_MEMBER(member, element)                                                           \
    for (size_t run_index = 0; run_index < (element)->run_count; run_index++)                      \
        for (Member member = {&(element)->runs[run_index], 0}; member.index < member.run->count;   \
             member.index++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef enum {
    ELEMENT_RIGHT,
    ELEMENT_UNWRITTEN, /* wrong, and as it was before the call */
    ELEMENT_WRONG
} ElementState;

void elements_of(Array *array, const LabCall *call, size_t argument);

static inline const char *element_at(const Array *array, const char *elements, size_t index) {
    return elements + index * array->element.size;
}

static inline double element_number(const char *element, Member member) {
    return call_load_element(member.run->scalar, element + member.run->offset, member.index);
}

/* The first number in the element `actual` that is not within the tolerance of the same number in
 * `expected`. Its `run` is null if there is none. */
Member element_find_wrong(const Array *array, const char *actual, const char *expected);
/* The same, for one element of the array's own `actual` and `expected`. */
Member element_wrong_member(const Array *array, size_t index);
ElementState element_state(const Array *array, size_t index);
/* Whether two elements have the same bits in that number. */
bool element_same_bits(Member member, const char *a, const char *b);

#endif
