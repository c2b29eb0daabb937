/* Par as numbers alone, which is how the students' copy of a lab has it. Its release.json has:
 *
 *   format, grader, toolkit  1, the grader's version, and CUDA's major version
 *   harness  a SHA-256 of the harness's sources, which decide modelled time
 *   checks   a SHA-256 of check.c, its headers and `nvcc_flags`. If they change, timed parts get no
 *            verdict
 *   steps    for each part, the solution's warp instructions in each case, for budgets
 *   hidden   for each part, how many cases were left out
 *   par      an entry for each timed part, or for each "part:case" if it has several. `modelled`
 *            has `seconds`, and `effort` (warp `instructions`, and `bytes` moved). `roofline` has
 *            the points of `par` and `tuned` for `grader show`. `measured`, if present, has
 *            `seconds` and `device` */
#ifndef SCORE_STORED_PAR_H
#define SCORE_STORED_PAR_H

#include "score/par.h"

/* ---- Making a lab's LAB_RELEASE_FILE. */

json_t *stored_par_start(const Machine *machine, const Lab *lab);
/* `measured_seconds` is on the machine's GPU; 0 if there is no such time. */
bool stored_par_add(json_t *release, const Par *par, double measured_seconds, Error *error);

/* ---- Using it. */

bool stored_par_modelled(const Par *par, Timing *timing, Error *error);
/* What roofline_of_course gave; empty if the release has none. */
json_t *stored_par_roofline(const Par *par);
/* The GPU that it was measured on; null if there was none. */
const char *stored_par_device(const Par *par);
bool stored_par_measured(const Par *par, double *seconds, Error *error);
/* Whether this grader and toolkit would model the same time for the solution; if not, why. */
bool stored_par_is_current(const Par *par, Error *why);

#endif
