/* How many warp instructions a checked case may take on the virtual GPU.
 *
 * A case starts with a budget that depends only on its arrays, so that the solution need not be
 * run. If that is used up, the solution's own work in that case decides what it means:
 * - at 1,000 times the solution's work or more, the answer is a runaway;
 * - below 50 times, the case is run again with that much;
 * - otherwise, or if that runs out too, the limit is ours, and the case has no verdict. */
#ifndef JUDGE_BUDGET_H
#define JUDGE_BUDGET_H

#include "judge/trial.h"

/* The solution's warp instructions in that case; 0 if they are not known. */
uint64_t budget_solution_steps(const JudgeSubmission *submission, size_t number);
/* trial_run, for case `number`. With no verdict it is TRIAL_UNSUPPORTED, and the call
 * `is_past_budget`. */
TrialStatus budget_run(const JudgeSubmission *submission, Session *session, size_t number,
                       LabCall *call);
/* Whether running out in that case would make the answer a runaway. */
bool budget_is_ample(const JudgeSubmission *submission, size_t number);

#endif
