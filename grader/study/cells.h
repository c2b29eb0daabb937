/* Which thread touched which cell of a part's arrays, for a lab whose lab.yaml has `draw: cells`.
 * A check adds this to a learner's record, and report/cell_view.h prints it. */
#ifndef STUDY_CELLS_H
#define STUDY_CELLS_H

#include <jansson.h>

#include "build/build.h"

enum {
    CELLS_LARGEST_ARRAY = 64 /* elements; a longer array is named, and not drawn */
};

/* Gives each part that ran a "cells", from the case that its finding describes or else from its
 * first case. That has the `case`, its `launches`, and `arrays`, each with a `name` and `cells`. A
 * cell may have `before`, `after`, `expected`, `wrong`, `read_by` and `written_by`. */
void cells_add(json_t *record, const Build *build, uint64_t seed);

#endif
