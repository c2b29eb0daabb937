/* How many steps the lab's solution takes in each case. A submission's budget of steps is a
 * multiple of that. The counts are cached; the students' copy of a lab has them in its release
 * file. */
#ifndef SCORE_SOLUTION_WORK_H
#define SCORE_SOLUTION_WORK_H

#include "judge/probes.h"
#include "score/par.h"

bool solution_survey(const Par *par, Survey *survey, Error *error);
/* For JudgeSubmission's `solution_steps`; the context is a Par. */
uint64_t solution_steps(const void *context, size_t number);
/* Adds the part's steps, and how many of its cases are hidden, to a release file. */
bool solution_work_release(json_t *release, const Par *par, Error *error);

#endif
