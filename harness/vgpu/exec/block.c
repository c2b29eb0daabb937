/* Runs a block in rounds. In each round, every warp runs until its lanes have ended, wait or yield.
 * If no warp could run, the block is deadlocked. If warps yielded and none changed memory, the
 * block must be waiting for another block, and the caller parks it for a while. */
#include "vgpu/exec/block.h"

#include <stdlib.h>

#include "vgpu/exec/internal.h"

/* An unchecked store does not look whether it changes anything, so a block that keeps yielding is
 * set aside even though it stores. */
enum {
    YIELDS_BEFORE_PARKING = 64,
    ROUNDS_BETWEEN_STALLS = 64,
};

static void set_triple(Warp *warp, SpecialRegister x, unsigned lane, Dim3 value) {
    warp->special[x][lane] = value.x;
    warp->special[x + 1][lane] = value.y;
    warp->special[x + 2][lane] = value.z;
}

static inline void set_for_all(Warp *warp, SpecialRegister special, uint32_t value) {
    if (warp->special[special][0] != value)
        FOR_ALL_LANES(lane)
            warp->special[special][lane] = value;
}

static void set_up_warp(Warp *warp, Block *block, uint32_t number) {
    const Grid *grid = block->grid;
    warp->worker = block->worker;
    warp->block = block;
    warp->first_thread = number * WARP_SIZE;
    warp->banks[OPERAND_SPECIAL] = (uint8_t *)warp->special;
    uint64_t workspace = grid->workspace ? grid->workspace->address : 0;
    set_for_all(warp, SPECIAL_WORKSPACE_HIGH, (uint32_t)(workspace >> 32));
    set_for_all(warp, SPECIAL_WORKSPACE_LOW, (uint32_t)workspace);
    FOR_ALL_LANES(lane) {
        uint32_t self = 1U << lane;
        set_triple(warp, SPECIAL_TID_X, lane,
                   dim3_position(grid->threads, warp->first_thread + lane));
        set_triple(warp, SPECIAL_NTID_X, lane, grid->threads);
        set_triple(warp, SPECIAL_NCTAID_X, lane, grid->blocks);
        warp->special[SPECIAL_LANEID][lane] = lane;
        warp->special[SPECIAL_WARPID][lane] = number;
        warp->special[SPECIAL_NWARPID][lane] = DEVICE_WARPS_PER_SM;
        warp->special[SPECIAL_TOTAL_SMEM_SIZE][lane] =
            (uint32_t)round_up(block->shared_bytes, DEVICE_SHARED_UNIT);
        warp->special[SPECIAL_NSMID][lane] = DEVICE_SMS;
        warp->special[SPECIAL_LANEMASK_EQ][lane] = self;
        warp->special[SPECIAL_LANEMASK_LT][lane] = self - 1;
        warp->special[SPECIAL_LANEMASK_LE][lane] = self | (self - 1);
        warp->special[SPECIAL_LANEMASK_GT][lane] = ~(self | (self - 1));
        warp->special[SPECIAL_LANEMASK_GE][lane] = ~(self - 1);
        warp->special[SPECIAL_DYNAMIC_SMEM_SIZE][lane] = (uint32_t)grid->dynamic_shared;
    }
}

Block *block_create(Worker *worker, Grid *grid) {
    Block *block = alloc_apart(1, sizeof *block);
    block->worker = worker;
    block->grid = grid;
    block->warp_count = (uint32_t)(round_up(dim3_volume(grid->threads), WARP_SIZE) / WARP_SIZE);
    block->warps = alloc_apart(block->warp_count, sizeof(Warp));
    block->shared_bytes =
        (uint32_t)round_up(grid->kernel->footprint->static_shared_bytes + grid->dynamic_shared, 4);
    block->shared = alloc_apart(block->shared_bytes, 1);
    for (uint32_t i = 0; i < block->warp_count; i++)
        set_up_warp(&block->warps[i], block, i);
    return block;
}

VECTORISED void block_start(Block *block, uint64_t index) {
    const Grid *grid = block->grid;
    Dim3 position = dim3_position(grid->blocks, index);
    block->index = index;
    block->live_threads = (uint32_t)dim3_volume(grid->threads);
    block->barriers_in_use = 0;
    block->work = (BlockWork){0};
    memory_poison(block->shared, block->shared_bytes);
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        uint32_t threads = block->live_threads - warp->first_thread;
        warp->live = threads >= WARP_SIZE ? ALL_LANES : (1U << threads) - 1;
        warp->weight = 1;
        warp->work = 0;
        warp->polls = warp->swaps = 0;
        warp->follower = NULL;
        set_for_all(warp, SPECIAL_CTAID_X, position.x);
        set_for_all(warp, SPECIAL_CTAID_Y, position.y);
        set_for_all(warp, SPECIAL_CTAID_Z, position.z);
        set_for_all(warp, SPECIAL_SMID, (uint32_t)(index % DEVICE_SMS));
        FOR_ALL_LANES(lane)
            warp->last_error[lane] = 0;
        warp->paths[0] = (Path){.frame = frame_create(warp, grid->kernel, NULL, warp->live),
                                .lanes = warp->live};
        warp->path_count = 1;
    }
    ANNOUNCE(block->worker->executor, block_begins, block);
}

/* Blames a lane that waits for others of its warp, since a barrier alone cannot deadlock. */
static _Noreturn void report_deadlock(Block *block) {
    Fault fault = {.kind = FAULT_DEADLOCK};
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            if (path->state == PATH_AT_BARRIER)
                fault.barrier = &block->barriers[path->barrier];
            if (fault.warp && path->state != PATH_AT_COLLECTIVE)
                continue;
            warp_enter(warp, path->frame);
            fault.warp = warp;
            fault.instruction = path_instruction(path);
            fault.lane = first_lane(path->lanes);
        }
    }
    exec_fault(&fault);
}

/* The grid has stalled once each block that is set aside has had two rounds to no effect. */
static void note_idle_round(Worker *worker) {
    worker->idle_rounds++;
    bool has_stalled = worker->idle_rounds > 2 * worker->parked.count;
    bool is_due = worker->idle_rounds % ROUNDS_BETWEEN_STALLS == 0;
    bool may_change_memory = !worker->rehearsal && !worker->is_parallel;
    if (has_stalled && is_due && may_change_memory && worker->executor->on_stall)
        worker->executor->on_stall(worker);
}

bool block_run(Block *block) {
    bool is_reversed = block->worker->executor->is_reversed;
    uint32_t yields = 0;
    while (block->live_threads > 0) {
        bool has_run = false;
        block->has_changed_memory = block->has_yielded = false;
        for (uint32_t i = 0, last = block->warp_count - 1; i <= last; i++)
            has_run |= warp_run(&block->warps[is_reversed ? last - i : i]);
        if (!has_run)
            report_deadlock(block);
        if (block->has_yielded && !block->has_changed_memory) {
            note_idle_round(block->worker);
            return false;
        }
        block->worker->idle_rounds = 0;
        if (block->has_yielded && block->worker->is_unchecked)
            yields++;
        if (yields == YIELDS_BEFORE_PARKING)
            return false;
    }
    ANNOUNCE(block->worker->executor, block_ends, block);
    worker_note_progress(block->worker);
    return true;
}

void block_destroy(Block *block) {
    for (uint32_t i = 0; i < block->warp_count; i++) {
        warp_abandon(&block->warps[i]);
        free(block->warps[i].stack);
    }
    observer_states_free(&block->states);
    free(block->warps);
    free(block->shared);
    free(block);
}
