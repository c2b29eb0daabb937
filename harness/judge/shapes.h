/* Describes the pattern of an array's wrong values: only the first block is right, they are shifted
 * by one, and so on. It only words a finding. No verdict rests on it, and it names a cause only
 * where the values prove one. The inquiry looks for the rest. */
#ifndef JUDGE_SHAPES_H
#define JUDGE_SHAPES_H

#include "judge/compare.h"

/* Adds to the finding's note, or sharpens its message. */
void shapes_explain(const LabCall *call, size_t argument, Finding *finding);

#endif
