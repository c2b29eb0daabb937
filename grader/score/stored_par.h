/* Par as numbers alone, which is how the students' copy of a lab has it. docs/formats.md has the
 * format. */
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
