/* Decides whether a call gave the right answer, and describes a wrong one. */
#ifndef JUDGE_OUTPUTS_H
#define JUDGE_OUTPUTS_H

#include "judge/call.h"

/* True if the part returned what it should and every array is right. Otherwise it adds one
 * `wrong-output` finding or, if check.c's own comparison went wrong, sets the call's `fault`. */
bool outputs_are_right(LabCall *call);
/* The same, for one compared array of a call whose result `has_data`. */
bool outputs_array_is_right(LabCall *call, size_t argument);

#endif
