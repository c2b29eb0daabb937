/* What instructions cost an SM to issue. */
#ifndef VGPU_MODEL_ISSUE_H
#define VGPU_MODEL_ISSUE_H

#include "vgpu/exec/machine.h"

/* The cycles of one SM that the whole of the grid which ran last would take. */
double model_issue_cycles(const Grid *grid);

#endif
