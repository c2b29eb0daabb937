/* Compares what a part left in its arrays with what it should have, and describes the pattern. */
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "judge/call.h"

/* True if the part returned what it should and every array is right; otherwise adds one
 * `wrong-output` finding. */
bool compare_result(LabCall *call);

/* False, with the cause, if the tolerance is so loose that an array of zeros would pass. */
bool compare_has_teeth(const LabCall *call, Error *error);

#endif
