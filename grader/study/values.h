/* The values of a failing case round its first wrong element, which report/value_view.h prints. */
#ifndef STUDY_VALUES_H
#define STUDY_VALUES_H

#include <jansson.h>

#include "judge/call.h"

/* Null unless the call left a wrong element in an array of numbers, in a case that may be shown.
 * docs/formats.md has the fields. */
json_t *values_of(const LabCall *call);

#endif
