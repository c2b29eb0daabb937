/* The errors-returned habit: makes a part's CUDA calls fail one at a time. */
#ifndef JUDGE_HABITS_H
#define JUDGE_HABITS_H

#include "judge/judge.h"

/* Repeats case `number`, which made `calls` calls that can fail. Adds HABIT_ERRORS_RETURNED to the
 * verdict, or a warning, or makes its outcome a fault. */
void habits_judge_errors(const LabPart *part, const JudgeProgram *program, uint64_t seed,
                         size_t number, uint64_t calls, Verdict *verdict);

#endif
