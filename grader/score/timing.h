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

/* Whether the uncertainty of a measured time is worth too many points to score it. */
bool timing_is_too_noisy(const TimingCurve *curve, const TimingPair *pair);
/* Whether a measured time earns clearly more points than the modelled time could, allowing for
 * the model's error. If the virtual GPU could finish par but not the submission, any points are
 * in doubt. */
bool timing_is_unconfirmed(const TimingCurve *curve, const TimingPair *measured,
                           const TimingPair *modelled);

/* A run at the timed size takes most of the memory that a check may have, so nothing else of the
 * same build may run beside it. This waits until no timed run is under way, and returns a shared
 * lock that keeps new ones from starting. Close it to release it. */
int timing_hold_off(const Build *build);

/* Findings go to `verdict`. Trouble with par comes back as an OUTCOME_FAULT in `own`. On a GPU too
 * noisy to score, a learner gets modelled time and anyone else OUTCOME_NEEDS_REVIEW. */
TimingPair timing_against_par(const Grading *grading, const Build *build, const Lab *lab,
                              size_t part_index, Verdict *verdict);

#endif
