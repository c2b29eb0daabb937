/* Runs a grid's blocks with no observers, as fast as it can: translated once that repays the
 * compiler's time, and on every core if the order of blocks cannot change the results. */
#ifndef VGPU_EXEC_UNCHECKED_H
#define VGPU_EXEC_UNCHECKED_H

#include "vgpu/exec/exec.h"

typedef struct {
    /* Limits in warp instructions; 0 for none. They are looked at now and then, so a run may go a
     * little past them. Past one of the first two, the run is cut short with no fault. */
    uint64_t most_for_grid, most_for_block;
    uint64_t most_steps;   /* past this, it ends with FAULT_RUNAWAY */
    BlockWork *block_work; /* if not null, it gets an entry for each block that is started */
} UncheckedOptions;

typedef struct {
    FaultKind fault;   /* it has been announced */
    bool is_cut_short; /* by a limit of UncheckedOptions; nothing is announced */
    BlockWork work;
    uint64_t heaviest_block; /* the first of those with the most instructions */
    BlockWork heaviest_work;
} UncheckedResult;

typedef struct UncheckedRun UncheckedRun;

/* Observers hear of nothing but a fault: not even that the grid begins or ends. The
 * executor's worker is left alone, but its `block_allowance` applies. */
UncheckedRun *unchecked_begin(Executor *executor, Grid *grid, UncheckedOptions options);
/* Starts the blocks below `end` that have not been started, and returns when each has ended or
 * waits for a later one. False once the run has faulted or been cut short. */
bool unchecked_advance(UncheckedRun *run, uint64_t end);
/* Warp instructions so far. */
uint64_t unchecked_steps(const UncheckedRun *run);
/* Frees the run, and abandons any blocks that are still waiting. */
UncheckedResult unchecked_finish(UncheckedRun *run);

#endif
