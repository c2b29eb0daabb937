/* Symbols that several of an answer's files define. A student may hand in a file for each part,
 * each a copy of the skeleton with the same helpers in it. Those symbols are made local, so that
 * each file keeps its own helper, as it does when it is built alone. */
#ifndef BUILD_DUPLICATES_H
#define BUILD_DUPLICATES_H

#include "build/state.h"

/* The symbols that both this unit and an earlier file of the student's define. One that a third
 * file uses is left out, since nothing tells which of the two definitions it means. */
Strings duplicates_in(const Build *build, const Unit *unit, bool for_gpu);

#endif
