/* A trial makes one prepared call in a session, and classifies the result from its findings, its
 * outputs and the part's rules. */
#ifndef JUDGE_TRIAL_H
#define JUDGE_TRIAL_H

#include "judge/session.h"

typedef enum {
    TRIAL_PASSED,
    TRIAL_MISTAKE, /* a finding names the cause, so no other back end could excuse it */
    TRIAL_WRONG,   /* the result is wrong, and nothing says why */
    TRIAL_MISSING,
    TRIAL_UNSUPPORTED,
    TRIAL_FAULT, /* see the session's `fault` */
} TrialStatus;

/* Leaves in the call's findings only those worth showing. */
TrialStatus trial_run(Session *session, LabCall *call);
void trial_drop_findings(LabCall *call, bool (*unwanted)(const Finding *));

/* For a case that has passed, and is to run again. It may have passed only with a larger budget
 * (budget.h), so this allows it twice the work of the verdict's longest case. */
void trial_allow_steps(LabCall *call, const Verdict *verdict);

/* Whether the call is quick enough to be made again in other ways. */
bool trial_is_small(const LabCall *call);
/* Whether a call that has passed should be made again with the reversed schedule, in which warps
 * and blocks run last to first. Only atomics, volatile accesses and shuffles need that. Any other
 * dependence on the order is a race, and has been found already. */
bool trial_may_be_nondeterministic(const LabCall *call);
void trial_reverse_schedule(LabCall *call);

/* Moves one finding, or all of a call's, to the verdict, unless it has the same already. Errors
 * go before warnings. */
void trial_report_finding(Verdict *verdict, const LabCall *call, const Finding *finding);
void trial_report(Verdict *verdict, const LabCall *call);
/* A Timing that has only an outcome and a reason. */
Timing trial_timing(TrialStatus status, const Session *session);

/* Times come from the submission's process, so they may be anything. */
static inline bool is_a_time(double seconds) {
    return seconds > 0 && seconds < 1e9;
}

#endif
