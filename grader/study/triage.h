/* Reads from a record what a learner should look at first. Any `record` may be null. */
#ifndef STUDY_TRIAGE_H
#define STUDY_TRIAGE_H

#include <jansson.h>
#include <stdbool.h>

/* Whether every part is correct. */
bool triage_is_passed(const json_t *record);
/* Whether every part has full marks. */
bool triage_is_done(const json_t *record);
/* The part to work on: the first that failed, or else the first that has not passed, or else the
 * first that loses points. Null if there is none. */
const json_t *triage_open_part(const json_t *record);
/* The most severe finding of that part or of the whole file; null if there is none. */
const json_t *triage_first_finding(const json_t *record, const json_t *part);
/* If that finding is a wrong output, the part's warning that is its likely cause; or null. */
const json_t *triage_clue(const json_t *record, const json_t *part);

#endif
