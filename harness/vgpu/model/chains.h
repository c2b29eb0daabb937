/* What waits for what among a warp's instructions. ptxas reorders them between branches and
 * barriers, so that independent ones fill each other's waits. */
#ifndef VGPU_MODEL_CHAINS_H
#define VGPU_MODEL_CHAINS_H

#include "vgpu/exec/machine.h"

/* Whether `load` can be sent off while `earlier`, which this warp ran last, is still on its way. */
bool chains_overlap(const Instruction *earlier, const Instruction *load);
/* How many instructions follow a load before its value is needed. */
unsigned chains_slack(const Instruction *load);
/* The cycles that a lone warp takes for an average instruction of the grid that ran last. */
double chains_pace(const Grid *grid);

#endif
