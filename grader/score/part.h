/* Judges, times and scores one part of a built submission. */
#ifndef SCORE_PART_H
#define SCORE_PART_H

#include <jansson.h>

#include "build/build.h"
#include "score/grading.h"

/* {"part": its entry in the record, "findings": [...], "fault": whether it has no score through
 * the grader's or the machine's fault}. */
json_t *part_grade(const Grading *grading, const Build *build, const Lab *lab, size_t index);

#endif
