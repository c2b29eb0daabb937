/* Finds the elements of the inputs on which one element of an output depends in the reference. */
#ifndef JUDGE_NEEDS_H
#define JUDGE_NEEDS_H

#include "judge/call.h"

/* Sets MARK_NEEDED in `marks`, which has a byte for each element of each array in turn. An element
 * so marked is needed for sure. False if the search did not finish, and then none is marked. */
bool needs_mark(LabCall *call, size_t output, size_t element, uint8_t *marks, size_t count);

#endif
