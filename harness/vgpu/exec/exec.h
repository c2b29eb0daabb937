/* Runs a grid: one block after another, a warp at a time, each instruction for all its lanes. */
#ifndef VGPU_EXEC_EXEC_H
#define VGPU_EXEC_EXEC_H

#include "vgpu/exec/events.h"

typedef struct {
    uint64_t steps, step_limit; /* warp instructions */
    /* Unless it is 0, the limit is this far ahead of the last block to end, and slow steps count
     * extra, so that a large grid may run for long and an endless block may not. */
    uint64_t block_allowance, steps_at_progress;
    size_t stack_limit;
    bool is_running;
    bool may_await_host; /* the host is polling, and would answer a kernel that polled it too */
    ARRAY_OF(Function *) functions; /* by address */

    /* Makes other choices that CUDA allows: warps and the first blocks run last to first, and a
     * shuffle from a lane that takes no part gives poison. */
    bool is_contrary;

    bool sample;
    uint64_t random_state;
    /* A sample leaves wrong values behind, and what follows from them is not the program's fault:
     * first within the grid that skipped iterations, then in all that come after it. */
    bool has_skipped, has_stale_memory;
} Execution;

extern Execution execution;

static inline void exec_note_progress(void) {
    if (execution.block_allowance) {
        execution.steps_at_progress = execution.steps;
        execution.step_limit = execution.steps + execution.block_allowance;
    }
}

/* For work that takes as long as this many plain instructions. */
static inline void exec_surcharge(uint64_t steps) {
    if (execution.block_allowance)
        execution.step_limit -= MIN_OF(execution.step_limit, steps);
}

/* Makes a function callable through a pointer. */
void exec_give_address(Function *function);
Function *exec_function_at(uint64_t address);
/* With its symbol's address, if it has one. */
uint64_t exec_literal_value(Literal literal);
/* Its variables and functions must have their addresses. */
const Footprint *exec_footprint(Function *kernel);
uint64_t exec_shared_bytes(Function *kernel, uint64_t dynamic_bytes);
uint32_t exec_registers(const Function *kernel);
/* The largest block that its registers and launch bounds allow. */
uint32_t exec_most_threads(const Function *kernel);
/* How many such blocks one SM holds at once. */
uint32_t exec_resident_blocks(Function *kernel, uint64_t threads, uint64_t dynamic_shared);

/* Runs the grid's own blocks. Children that they launch are left in `grid->children`. */
FaultKind exec_run_grid(Grid *grid);
/* Announces the fault and abandons the running grid. */
_Noreturn void exec_fault(const Fault *fault);

/* One piece of memory, as an instruction's addresses see it. */
typedef struct {
    uint64_t start, size;
    uint64_t storage_offset; /* of its first byte */
} Region;

/* The variable that a local address was derived from; if that is not known, the whole stack. */
Region exec_local_region(const Warp *warp, uint64_t address);

/* For native functions: the bytes at a generic address, null if there are none. `available` is
 * how many follow it in the same piece of memory. */
uint8_t *exec_peek(Warp *warp, unsigned lane, uint64_t address, uint64_t *available);

#endif
