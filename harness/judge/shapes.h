/* Guesses a mistake from the shape of an array's wrong values. It only words a finding: no verdict
 * rests on it, and where no shape is clear it says nothing. */
#ifndef JUDGE_SHAPES_H
#define JUDGE_SHAPES_H

#include "judge/compare.h"

/* Sets the finding's help, and may sharpen its message. */
void shapes_explain(const LabCall *call, size_t argument, Finding *finding);

#endif
