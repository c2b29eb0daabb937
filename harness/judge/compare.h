/* Compares what a part left in its arrays with what it should have, and describes the pattern. */
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "judge/call.h"

/* True if the part returned what it should and every array is right; otherwise adds one
 * `wrong-output` finding. */
bool compare_result(LabCall *call);

typedef enum {
    ELEMENT_RIGHT,
    ELEMENT_UNWRITTEN, /* wrong, and as it was before the call */
    ELEMENT_WRONG
} ElementState;

/* These two are for a compared array of a call whose result `has_data`. */
ElementState compare_element(const LabCall *call, size_t argument, size_t element);
/* Whether the value at `element` would be right at `place`. */
bool compare_belongs_at(const LabCall *call, size_t argument, size_t element, size_t place);

/* False, with the cause, if the tolerance is so loose that an array of zeros would pass. */
bool compare_has_teeth(const LabCall *call, Error *error);

#endif
