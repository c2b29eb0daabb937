/* Rules that a part must keep in order to be timed. */
#ifndef JUDGE_TIMING_RULES_H
#define JUDGE_TIMING_RULES_H

#include "judge/judge.h"

/* Judges the part's `timing_rules`, if it has any, with `program` on the virtual GPU. The result
 * has only an outcome and a reason. */
Timing judge_timing_rules(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                          Verdict *verdict);

#endif
