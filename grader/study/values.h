/* The values of a failing case round its first wrong element, which report/value_view.h prints.
 * They are up to 8 elements of each array, or 4 rows of 5.
 *
 * A workspace's record keeps them as `values` in a part's `smallest`, beside the smallest failing
 * `case`, its `choice` for `rerun --case`, and whether it needs `unoptimised`. */
#ifndef STUDY_VALUES_H
#define STUDY_VALUES_H

#include <jansson.h>

#include "judge/call.h"

/* Null unless the call left a wrong element in an array of numbers, in a case that may be shown.
 * It has the `part`, the `case`, the scalar arguments as `numbers`, and `arrays`, each with a
 * `name`, a `role` and `rows` of cells. */
json_t *values_of(const LabCall *call);

#endif
