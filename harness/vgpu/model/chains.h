/* Dependence chains among a warp's instructions, which decide its instruction-level and
 * memory-level parallelism. ptxas reorders instructions between branches and barriers, so that
 * independent ones hide each other's latency. */
#ifndef VGPU_MODEL_CHAINS_H
#define VGPU_MODEL_CHAINS_H

#include "vgpu/exec/machine.h"

/* Whether `load` can be sent off while `earlier`, which this warp ran last, is still on its way. */
bool chains_overlap(const Instruction *earlier, const Instruction *load);
/* How many instructions follow a load before its value is needed. */
unsigned chains_slack(const Instruction *load);

/* Those two answers for one load, kept because it runs many times. */
typedef struct {
    const Instruction *load, *earlier;
    unsigned slack;
    bool overlaps;
} LoadChains;

/* Makes `kept` the answers for this load, after that earlier one. */
static inline void chains_recall(LoadChains *kept, const Instruction *earlier,
                                 const Instruction *load) {
    if (kept->load != load)
        *kept = (LoadChains){load, NULL, chains_slack(load), false};
    if (kept->earlier != earlier) {
        kept->earlier = earlier;
        kept->overlaps = chains_overlap(earlier, load);
    }
}
/* The cycles that a lone warp takes for an average instruction of the grid that ran last. */
double chains_pace(const Grid *grid);

#endif
