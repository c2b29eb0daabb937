/* Says whether single elements, or stretches of them, are right. It adds no findings: outputs.h
 * does that, for a whole call. */
#ifndef JUDGE_COMPARE_H
#define JUDGE_COMPARE_H

#include "judge/elements.h"

/* Whether each element is right or wrong by itself. If not, the array must be compared whole. */
bool compare_is_elementwise(const LabCall *call, size_t argument);
/* Whether the `count` elements from `first` on are all right. `actual` points to the first of
 * them. */
bool compare_stretch(const LabCall *call, size_t argument, size_t first, size_t count,
                     const void *actual);

/* Whether the call's arrays are compared piece by piece as they arrive: see timed_arrays.h. That
 * needs a modelled run in which every array is compared element by element. */
bool compare_is_streamed(const LabCall *call);

/* These two are for a compared array of a call whose result `has_data`. */
ElementState compare_element(const LabCall *call, size_t argument, size_t element);
/* Whether the value at `element` would be right at `place`. */
bool compare_belongs_at(const LabCall *call, size_t argument, size_t element, size_t place);

/* False, with the cause, if the tolerance is so loose that an array of zeros would pass. */
bool compare_rejects_zeros(const LabCall *call, Error *error);

#endif
