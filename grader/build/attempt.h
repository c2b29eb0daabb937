/* One attempt at a build, in one dialect. */
#ifndef BUILD_ATTEMPT_H
#define BUILD_ATTEMPT_H

#include "build/state.h"

/* Replaces all that an earlier attempt left in `build`, whose machine, request and inputs are set.
 */
void attempt_run(Build *build, Dialect dialect);
/* Frees what an attempt made, and removes its folder. */
void attempt_discard(Build *build);

#endif
