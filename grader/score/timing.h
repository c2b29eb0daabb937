/* Times a part that has passed, and par beside it, on the machine's back end. */
#ifndef SCORE_TIMING_H
#define SCORE_TIMING_H

#include "build/build.h"
#include "score/grading.h"

typedef struct {
    Timing own;
    Timing par; /* meaningful when `own` passed */
    bool is_measured;
    Error note;    /* why the time is modelled on a GPU; may be empty */
    Error caution; /* why the instructor's score for it may differ; may be empty */
} TimingPair;

bool timing_is_too_noisy(const TimingCurve *curve, const TimingPair *pair);
/* Whether a measured time earns clearly more than the modelled run could, allowing for the model's
 * error. A run that the virtual GPU could not finish confirms nothing, unless par's failed too. */
bool timing_is_unconfirmed(const TimingCurve *curve, const TimingPair *measured,
                           const TimingPair *modelled);

/* A timed size takes most of the memory that a check may have, so nothing else of the same build
 * runs beside it. This waits for any such run, and keeps others off until the result is closed. */
int timing_hold_off(const Build *build);

/* Findings go to `verdict`. Trouble with par comes back as an OUTCOME_FAULT in `own`. On a GPU too
 * noisy to score, a learner gets modelled time and anyone else OUTCOME_NEEDS_REVIEW. */
TimingPair timing_against_par(const Grading *grading, const Build *build, const Lab *lab,
                              size_t part_index, Verdict *verdict);

#endif
