/* A bad address ends a grid, and would hide every race that the later warps were about to have. On
 * a real GPU those warps may just as well run first. So each other warp of the block gets one more
 * turn, as if the warp with the bad address had been slow to issue it.
 *
 * That is an order which CUDA allows, so a race found in it is a true one. The warp that faulted
 * never moves again: a barrier that needs it stays shut, and nothing reads what it had still to
 * write. Only observers that ask for it hear of these turns. The grid's fault remains the first
 * one. */
#include <stdlib.h>

#include "vgpu/exec/internal.h"

enum {
    MOST_STEPS_IN_TURN = 100000 /* a warp may be waiting for the one that faulted */
};

static Observers listeners_after_fault(Observers all) {
    Observers kept = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->listens_after_fault)
            ARRAY_PUSH(kept, all.items[i]);
    return kept;
}

static void take_turn(Worker *worker, Warp *warp) {
    worker->step_limit = worker->steps + MOST_STEPS_IN_TURN;
    if (setjmp(worker->escape) == 0)
        warp_run(warp);
}

void after_fault_run_others(Executor *executor) {
    Worker *worker = &executor->worker;
    FaultKind fault = worker->fault;
    if ((fault != FAULT_ADDRESS && fault != FAULT_MISALIGNED) || executor->stepper)
        return;
    const Warp *faulted = worker->faulted_warp;
    Block *block = faulted->block;
    uint64_t step_limit = worker->step_limit;
    Observers observers = executor->observers;
    Observers accessors = executor->accessors;
    executor->observers = listeners_after_fault(observers);
    executor->accessors = listeners_after_fault(accessors);

    for (uint32_t i = 0; executor->observers.count > 0 && i < block->warp_count; i++)
        if (&block->warps[i] != faulted)
            take_turn(worker, &block->warps[i]);

    free(executor->observers.items);
    free(executor->accessors.items);
    executor->observers = observers;
    executor->accessors = accessors;
    worker->step_limit = step_limit;
    worker->fault = fault;
}
