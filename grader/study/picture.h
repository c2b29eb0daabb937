/* The data that the page of `grader show` is drawn from. */
#ifndef STUDY_PICTURE_H
#define STUDY_PICTURE_H

#include "study/cases.h"

/* A trace as an object, with an array for each kind of its lines. */
json_t *picture_parse_trace(const Text *trace);
/* Takes over `findings`, and `listing`, which is from listing_of_build. */
json_t *picture_of_program(const Source *source, json_t *listing, json_t *findings,
                           const Text *trace);
/* Runs the cases with a trace, and the timed case too if the record gives the part a
 * time. Null, with the cause, if the machine fails. */
json_t *picture_of_part(const Build *build, const Lab *lab, uint64_t seed, Cases cases,
                        const json_t *record, Error *error);
bool picture_write(const char *path, const Layout *layout, const json_t *picture, Error *error);

#endif
