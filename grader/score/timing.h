/* Times a part that has passed, and par beside it, on the machine's back end. */
#ifndef SCORE_TIMING_H
#define SCORE_TIMING_H

#include "build/build.h"

typedef struct {
    Timing own;
    Timing par; /* meaningful when `own` passed */
} TimingPair;

/* Findings go to `verdict`. Trouble with par comes back as an OUTCOME_FAULT in `own`. */
TimingPair timing_against_par(const Build *build, const Lab *lab, size_t part_index, uint64_t seed,
                              Verdict *verdict);

#endif
