/* Finds data races. A data race is two accesses to the same bytes of which neither happens before
 * the other, where at least one is a write, and at least one is weak (neither atomic nor volatile).
 * Happens-before is the PTX ISA's causality order.
 *
 * Method. This is a dynamic detector in the manner of FastTrack (Flanagan and Freund, PLDI 2009).
 * Shadow memory keeps the epoch, which is the thread and the logical time, of each word's last
 * write and of some of its reads. Each new access is compared with those. If happens-before does
 * not order a pair, it is looked up among the tolerated idioms, and is otherwise an error.
 *
 *   races.c           follows tasks, grids, blocks and barriers
 *   accesses.c        turns each memory access into a record; copies.c does asynchronous copies
 *   shadow.c          keeps the records
 *   words.c, cells.c  compare a new record with the old ones: the fast paths, and the general case
 *   happens_before.c  the order that streams, launches and barriers give
 *   sync.c            the order that release and acquire give, in vector clocks (vector_clock.c)
 *   idioms.c          the races that are tolerated
 *   witness.c         the words of a finding; sync_log.c finds the missing fence or barrier
 *
 * Invariants:
 * 1. Every error has a witness: two accesses that were made, and that nothing orders. Whatever is
 *    left out or approximated can hide a race, and never invents one.
 * 2. A record is dropped only if any access that races with it also races with one that is kept.
 *    Where whole barriers and __syncwarp are the only order, readers in two warps stand for all,
 *    and so does one in a block that has ended. Elsewhere a word keeps 16 warps' reads, and past
 *    that limit the newest gives way.
 * 3. Memory grows with the words that are touched and with the releases that are made, and never
 *    with threads times threads: a word has a bounded number of records, and vector clocks share
 *    their nodes.
 * 4. A store is recorded whether or not it changes the value, so that zeros do not hide a race. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/checkers/races/checker.h"

typedef struct {
    uint32_t work;
    size_t launch; /* for a child grid, 1 more than its index in `hb.parents`; or else 0 */
} GridState;

/* ---- Tasks, grids and blocks. */

static void begin_work(Races *races) {
    races->preceding = races->finished = (TickRange){0};
    races->is_structured = false;
    races->block = NULL;
    /* The judge forgets findings between calls. */
    memset(races->warned, 0, sizeof races->warned);
}

static void on_task(Observer *self, const Task *task) {
    Races *races = (Races *)self;
    hb_begin_task(&races->hb, task);
    begin_work(races);
}

static GridState *state_of(const Observer *self, Grid *grid) {
    return observer_state(&grid->states, self->slot, sizeof(GridState));
}

static void on_grid_begins(Observer *self, Grid *grid) {
    Races *races = (Races *)self;
    HappensBefore *hb = &races->hb;
    GridState *state = state_of(self, grid);
    uint32_t parent = grid->parent ? state_of(self, grid->parent)->work : 0;
    state->work = hb_begin_grid(hb, grid, parent);
    if (state->launch) {
        vclock_join(&hb->heap, &hb->inherited, hb->parents.items[state->launch - 1]);
        vclock_clear(&hb->heap, &hb->parents.items[state->launch - 1]);
    }
    begin_work(races);
    races->kernel = grid->kernel->footprint;
    races->is_structured = !races->kernel->releases && !races->kernel->launches_children;
}

static void end_block(Races *races, BlockState *block) {
    sync_end_block(&races->hb, &block->sync);
    copies_forget(block);
    block->is_running = false;
}

/* A fault leaves blocks unfinished. */
static void on_grid_ends(Observer *self, Grid *grid) {
    (void)grid;
    Races *races = (Races *)self;
    for (size_t i = 0; i < races->blocks.count; i++)
        end_block(races, races->blocks.items[i]);
    races->hb.block = NULL;
    races->block = NULL;
}

static BlockState **block_state_of(const Observer *self, Block *block) {
    return observer_state(&block->states, self->slot, sizeof(BlockState *));
}

static void forget_pending(BlockState *block) {
    block->pending.count = 0;
    block->arrays_pending = block->arrays_written = 0;
}

static void on_block_begins(Observer *self, Block *block) {
    Races *races = (Races *)self;
    BlockState *state = NULL;
    uint32_t oldest_running = races->hb.tick + 1;
    for (size_t i = 0; i < races->blocks.count; i++) {
        BlockState *other = races->blocks.items[i];
        if (other->is_running)
            oldest_running = MIN_OF(oldest_running, other->sync.started);
        else if (!state)
            state = other;
    }
    if (!state) {
        state = alloc_zeroed(1, sizeof *state);
        ARRAY_PUSH(races->blocks, state);
    }
    if (state->shared.size < block->shared_bytes) {
        memory_drop_shadows(&state->shared);
        state->shared.size = block->shared_bytes;
    }
    state->is_running = true;
    forget_pending(state);
    *block_state_of(self, block) = state;
    races->block = state;
    hb_begin_block(&races->hb, &state->sync, block->index);
    if (races->is_structured)
        races->finished =
            (TickRange){races->hb.work_started, oldest_running - races->hb.work_started};
}

static void on_block_resumes(Observer *self, Block *block) {
    Races *races = (Races *)self;
    races->block = *block_state_of(self, block);
    hb_resume_block(&races->hb, &races->block->sync, block->index);
}

static void on_block_ends(Observer *self, Block *block) {
    end_block((Races *)self, *block_state_of(self, block));
}

static void on_child_launched(Observer *self, Grid *child, Warp *warp, unsigned lane) {
    size_t launch = sync_launch(&((Races *)self)->hb, warp->first_thread + lane);
    state_of(self, child)->launch = launch + 1;
}

/* ---- Synchronisation. */

void races_log_step(Races *races, const Warp *warp, const Instruction *instruction, uint32_t lanes,
                    unsigned kind, uint64_t address) {
    if (instruction->flags & FLAG_BLOCK_SCOPE)
        kind |= STEP_BLOCK_SCOPE;
    sync_log_add(&races->log, (SyncStep){races->hb.tick, races->hb.block->started, lanes,
                                         (uint8_t)warp_index(warp), (uint8_t)kind,
                                         warp_location(warp, instruction), address});
}

static void on_fence(Observer *self, Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Races *races = (Races *)self;
    sync_fence(&races->hb, warp_index(warp), lanes, instruction->flags);
    races_log_step(races, warp, instruction, lanes, STEP_FENCE, 0);
}

static void on_copy_group(Observer *self, Warp *warp, const Instruction *instruction,
                          uint32_t lanes) {
    copies_step((Races *)self, warp, instruction, lanes);
}

static void on_collective(Observer *self, const Collective *collective) {
    const Warp *warp = collective->warp;
    const Instruction *instruction = collective->instruction;
    uint32_t lanes = collective->met;
    Races *races = (Races *)self;
    HappensBefore *hb = &races->hb;
    sync_share_clocks(hb, warp_index(warp), lanes);
    if (!(instruction->flags & FLAG_WARP)) {
        hb->block->warps[warp_index(warp)].shuffled = hb_advance(hb);
        return;
    }
    hb_syncwarp(hb, warp_index(warp), lanes);
    if (races->kernel->signals)
        races_log_step(races, warp, instruction, lanes, STEP_BARRIER, 0);
}

static void on_barrier_reached(Observer *self, Warp *warp, const Path *path) {
    if (warp->block->barriers[path->barrier].expected)
        sync_arrive(&((Races *)self)->hb, warp_index(warp), path->lanes, path->barrier);
}

static uint32_t lanes_waiting(const Warp *warp, unsigned barrier) {
    uint32_t lanes = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PATH_AT_BARRIER && path->barrier == barrier)
            lanes |= path->lanes;
    return lanes;
}

static void on_barrier_opens(Observer *self, Block *block, unsigned barrier) {
    Races *races = (Races *)self;
    HappensBefore *hb = &races->hb;
    bool is_whole = true;
    for (uint32_t i = 0; block->barriers[barrier].expected && i < block->warp_count; i++)
        is_whole &= lanes_waiting(&block->warps[i], barrier) == block->warps[i].live;
    if (is_whole) {
        sync_whole_barrier(hb);
        forget_pending(races->block);
    }
    for (uint32_t i = 0; !is_whole && i < block->warp_count; i++)
        sync_depart(hb, i, lanes_waiting(&block->warps[i], barrier), barrier);
    sync_end_barrier(hb, barrier);
    if (races->kernel->signals)
        sync_log_add(&races->log, (SyncStep){hb->tick, hb->block->started, .kind = STEP_BARRIER});
}

static void release(Observer *self) {
    Races *races = (Races *)self;
    for (size_t i = 0; i < races->blocks.count; i++) {
        BlockState *block = races->blocks.items[i];
        sync_free_block(&races->hb, &block->sync);
        memory_drop_shadows(&block->shared);
        copies_forget(block);
        free(block->copies.items);
        free(block->pending.items);
        free(block);
    }
    free(races->blocks.items);
    free(races->log.ring);
    sites_free(&races->sites);
    hb_free(&races->hb);
}

Observer *race_checker_create(Report *report) {
    Observer hooks = {.listens_after_fault = true,
                      .task_begins = on_task,
                      .transfer = races_on_transfer,
                      .grid_begins = on_grid_begins,
                      .grid_ends = on_grid_ends,
                      .block_begins = on_block_begins,
                      .block_resumes = on_block_resumes,
                      .block_ends = on_block_ends,
                      .access = races_on_access,
                      .barrier_reached = on_barrier_reached,
                      .barrier_opens = on_barrier_opens,
                      .collective = on_collective,
                      .fence = on_fence,
                      .copy_group = on_copy_group,
                      .child_launched = on_child_launched,
                      .release = release};
    Races *races = checker_create(sizeof *races, hooks, report);
    races->hb.report = report;
    return &races->checker.observer;
}
