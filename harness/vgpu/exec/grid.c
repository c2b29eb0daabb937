/* Runs a grid's blocks for the observers, in order. A block that waits for another is set aside
 * meanwhile. */
#include <stdio.h>
#include <stdlib.h>

#include "vgpu/exec/block.h"
#include "vgpu/exec/cooperative.h"
#include "vgpu/exec/internal.h"
#include "vgpu/exec/sample.h"
#include "vgpu/exec/unchecked.h"

enum {
    /* Few enough for any device to hold at once, so a block may still wait for an earlier one. */
    MOST_REVERSED_BLOCKS = 8,
};

_Noreturn void exec_fault(const Fault *fault) {
    Worker *worker = fault->warp->worker;
    if (worker->is_unchecked)
        worker->fault_to_announce = *fault;
    else if (!worker->rehearsal)
        ANNOUNCE(worker->executor, fault, fault);
    worker->fault = fault->kind;
    worker->faulted_warp = fault->warp;
    longjmp(worker->escape, 1);
}

static void resume_parked(Worker *worker) {
    for (size_t i = 0; i < worker->parked.count;) {
        Block *block = worker->parked.items[i];
        ANNOUNCE(worker->executor, block_resumes, block);
        if (!block_run(block)) {
            i++;
            continue;
        }
        memmove(worker->parked.items + i, worker->parked.items + i + 1,
                (--worker->parked.count - i) * sizeof(Block *));
        block_destroy(block);
    }
}

static _Noreturn void fault_as_runaway(Block *unstarted) {
    Warp *warp = unstarted->warps;
    warp_enter(warp, warp->paths[0].frame);
    exec_fault(&(Fault){
        .kind = FAULT_RUNAWAY, .warp = warp, .instruction = path_instruction(&warp->paths[0])});
}

static void run_blocks(Worker *worker, Grid *grid) {
    Executor *executor = worker->executor;
    uint64_t blocks = dim3_volume(grid->blocks);
    size_t resident =
        (size_t)DEVICE_SMS *
        exec_resident_blocks(grid->kernel, dim3_volume(grid->threads), grid->dynamic_shared);
    uint64_t reversed =
        executor->is_reversed ? MIN_OF(blocks, MIN_OF(resident, (size_t)MOST_REVERSED_BLOCKS)) : 0;
    for (uint64_t index = 0; index < blocks; index++) {
        /* With a limit on blocks, only the first and the last of them run. */
        uint64_t half = executor->most_blocks / 2;
        if (half > 0 && index == half && blocks > 2 * half)
            index = blocks - half;
        if (grid->only_block > 0 && index + 1 != grid->only_block)
            continue;
        if (!worker->current)
            worker->current = block_create(worker, grid);
        block_start(worker->current, index < reversed ? reversed - 1 - index : index);
        grid->blocks_run++;
        /* A grid without a loop has no other place where its steps are checked. */
        if (worker->steps > worker->step_limit)
            fault_as_runaway(worker->current);
        if (!block_run(worker->current)) {
            ARRAY_PUSH(worker->parked, worker->current);
            worker->current = NULL;
        }
        /* Reversed blocks that wait for earlier ones can end now. Otherwise every later block would
         * queue up behind them. */
        for (uint64_t round = 0; grid->blocks_run == reversed && round < reversed; round++)
            resume_parked(worker);
        while (worker->parked.count >= MAX_OF(resident, 1) && index + 1 < blocks)
            resume_parked(worker);
    }
    while (worker->parked.count > 0) {
        resume_parked(worker);
        cooperative_check_progress(worker);
    }
}

static void run_unchecked(Worker *worker, Grid *grid) {
    UncheckedOptions options = {0};
    if (!worker->block_allowance)
        options.most_steps =
            MAX_OF(worker->step_limit - MIN_OF(worker->steps, worker->step_limit), 1);
    const char *failure = worker->executor->translation_failure.message;
    bool had_failed = *failure != '\0';
    UncheckedRun *run = unchecked_begin(worker->executor, grid, options);
    unchecked_advance(run, dim3_volume(grid->blocks));
    UncheckedResult result = unchecked_finish(run);
    worker->steps += result.work.instructions;
    worker->fault = result.fault;
    if (*failure && !had_failed)
        fprintf(stderr, "note: kernels are being interpreted, which is slower: %s\n", failure);
}

/* Accesses are by far the commonest event, so an observer with no use for a grid's takes its hook
 * away as the grid begins. */
static void list_accessors(Executor *executor) {
    executor->accessors.count = 0;
    for (size_t i = 0; i < executor->observers.count; i++)
        if (executor->observers.items[i]->access)
            ARRAY_PUSH(executor->accessors, executor->observers.items[i]);
}

static bool is_to_be_sampled(const Grid *grid) {
    const Executor *executor = grid->executor;
    if (executor->mode != RUN_SAMPLED || executor->sampling.takes_every_block)
        return false;
    return !grid->is_cooperative && sample_is_possible(grid->kernel->footprint);
}

FaultKind exec_run_grid(Executor *executor, Grid *grid) {
    Worker *worker = &executor->worker;
    grid->executor = executor;
    const Footprint *footprint = exec_footprint(executor, grid->kernel);
    for (size_t i = 0; i < footprint->functions.count; i++) {
        const Function *function = footprint->functions.items[i];
        memset(function->prepared->executions, 0, function->code.count * sizeof(double));
    }
    worker->fault = FAULT_NONE;
    executor->is_running = true;
    worker_note_progress(worker);
    cooperative_begin(executor, grid);
    ANNOUNCE(executor, grid_begins, grid);
    list_accessors(executor);
    if (executor->mode == RUN_UNCHECKED)
        run_unchecked(worker, grid);
    else if (is_to_be_sampled(grid))
        worker->fault = sample_run_grid(executor, grid);
    else if (setjmp(worker->escape) == 0)
        run_blocks(worker, grid);
    else
        after_fault_run_others(executor);
    ANNOUNCE(executor, grid_ends, grid);
    cooperative_end(executor, grid);
    executor->is_running = false;
    if (worker->current)
        block_destroy(worker->current);
    worker->current = NULL;
    while (worker->parked.count > 0)
        block_destroy(worker->parked.items[--worker->parked.count]);
    return worker->fault;
}
