/* A part's points may be shared among groups of cases, and its timing points among several timed
 * cases. Each share follows from the verdicts and times in the part's entry of a record, so
 * grading and rescoring both use these functions. */
#ifndef SCORE_SHARES_H
#define SCORE_SHARES_H

#include <jansson.h>

#include "course/lab.h"

/* Scores each of the entry's "groups", and returns their sum. */
double shares_score_groups(json_t *entry, const Part *part);
/* Scores an entry's "timing", and each of its "cases" if it has several. Returns its points. */
double shares_score_timing(json_t *timing, const Part *part);
/* Scores both for a part that failed, and returns the points that it still earns. */
double shares_score_failed(json_t *entry, const Part *part);
/* The "timing" that stands for an array of timed cases, which it takes over. */
json_t *shares_join_timed(json_t *cases);

#endif
