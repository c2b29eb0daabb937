/* rules.c defines the verdicts of lab_rules.h, which a check.c calls. These are for the one rule
 * that the judge itself applies. */
#ifndef JUDGE_RULES_H
#define JUDGE_RULES_H

#include "judge/call.h"

/* Whether a library's kernels did the bulk of the work, by the counts of an untraced call. */
bool rules_library_takes_over(const LabCall *call);
/* For a part whose rules forbid libraries, after a run at its timed size that kept a tally. Adds a
 * `broken-rule` finding, and returns false, if a library's kernels take over at that size. */
bool rules_hold_when_timed(LabCall *call);

#endif
