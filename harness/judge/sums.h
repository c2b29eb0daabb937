/* Guesses the mistake in an output that should hold sums of an input: of all of it, of each row, or
 * of each prefix. Like shapes.h, it only words a finding. */
#ifndef JUDGE_SUMS_H
#define JUDGE_SUMS_H

#include "judge/compare.h"

/* `first` is the first wrong element. False, with the finding as it was, if no cause is clear. */
bool sums_explain(const LabCall *call, size_t argument, size_t first, Finding *finding);

#endif
