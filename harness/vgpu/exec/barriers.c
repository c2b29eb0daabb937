/* Barriers of a block: __syncthreads and its kin. They wait for the threads that have not ended. */
#include "vgpu/exec/internal.h"

uint64_t frame_calls(const Frame *frame) {
    uint64_t hash = 0;
    for (; frame->caller; frame = frame->caller)
        hash = hash * 0x9e3779b97f4a7c15 + frame->call + 1;
    return hash;
}

bool frame_is_as_written(const Frame *frame, const Instruction *instruction) {
    for (; !(instruction->flags & FLAG_AS_WRITTEN) && frame->caller; frame = frame->caller)
        instruction = &frame->caller->function->code.items[frame->call];
    return instruction->flags & FLAG_AS_WRITTEN;
}

const Path *barrier_first_path(const Block *block, const Barrier *barrier) {
    const Warp *warp = &block->warps[barrier->first_thread / WARP_SIZE];
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->lanes >> barrier->first_thread % WARP_SIZE & 1)
            return path;
    return NULL;
}

/* A hash of the calls that led to the path. The optimiser may copy a call, so in optimised code
 * calls are told apart by their source lines, and not by their instructions. */
static uint64_t callers_of(const Path *path) {
    const Frame *frame = path->frame;
    if (frame->caller && frame_is_as_written(frame, path_instruction(path)))
        return frame_calls(frame);
    uint64_t hash = 0;
    for (; frame->caller; frame = frame->caller)
        hash = hash * 0x9e3779b97f4a7c15 + frame->location;
    return hash;
}

/* Whether the path has come to another barrier than the first thread did. The optimiser may copy a
 * barrier, so in optimised code two differ only if they stand at different places in the source, or
 * are in a function that was called from different places. */
static bool is_mismatch(const Barrier *barrier, const Path *path, Location location) {
    const Instruction *instruction = path_instruction(path);
    const Instruction *first = barrier->first;
    if (barrier->expected != 0 || !instruction_is_aligned_barrier(instruction) ||
        !instruction_is_aligned_barrier(first))
        return false;
    if (instruction == first)
        return callers_of(path) != barrier->first_callers;
    return (instruction->flags & FLAG_AS_WRITTEN) || location != barrier->first_location ||
           (instruction->target && first->target && instruction->target != first->target);
}

/* bar.sync id{, count}, or bar.red result, id{, count}, predicate */
void path_arrive_at_barrier(Warp *warp, Path *path) {
    const Instruction *instruction = path_instruction(path);
    bool reduces = instruction->flags & FLAG_REDUCE;
    const Operand *operands = instruction->operands + (reduces ? 1 : 0);
    unsigned lane = first_lane(path->lanes);
    path->barrier = (uint32_t)lane_get(warp, operands[0], lane) % BLOCK_BARRIERS;
    Barrier *barrier = &warp->block->barriers[path->barrier];
    Location location = warp_location(warp, instruction);
    if (!(warp->block->barriers_in_use >> path->barrier & 1)) {
        bool has_count = instruction->operand_count == (reduces ? 4 : 2);
        *barrier =
            (Barrier){.expected = has_count ? (uint32_t)lane_get(warp, operands[1], lane) : 0,
                      .first = instruction,
                      .first_location = location,
                      .first_callers = callers_of(path),
                      .first_thread = warp->first_thread + lane};
    } else if (is_mismatch(barrier, path, location) && !warp->worker->rehearsal) {
        exec_fault(&(Fault){.kind = FAULT_BARRIER_MISMATCH,
                            .warp = warp,
                            .instruction = instruction,
                            .lane = lane,
                            .barrier = barrier});
    }
    barrier->arrived += count_lanes(path->lanes);
    warp->block->barriers_in_use |= 1U << path->barrier;
    if (reduces)
        FOR_EACH_LANE(each, path->lanes)
            barrier->votes += (uint32_t)lane_get(
                warp, instruction->operands[instruction->operand_count - 1], each);
    ANNOUNCE(executor_of(warp), barrier_reached, warp, path);
    if (instruction->flags & FLAG_ARRIVE)
        path->at++;
    else
        path->state = PATH_AT_BARRIER;
    block_release_barriers(warp->block);
}

static uint32_t reduce_votes(const Barrier *barrier, Mode mode) {
    if (mode == MODE_POPC)
        return barrier->votes;
    if (mode == MODE_AND)
        return barrier->votes == barrier->arrived;
    return barrier->votes > 0;
}

static void release_path(Warp *warp, Path *path, const Barrier *barrier) {
    const Instruction *instruction = path_instruction(path);
    if (instruction->flags & FLAG_REDUCE) {
        uint64_t result = reduce_votes(barrier, instruction->mode);
        warp_enter(warp, path->frame);
        FOR_EACH_LANE(lane, path->lanes)
            lane_set(warp, instruction->operands[0], lane, result);
    }
    path->at++;
    /* Not ready yet, so that the last warp to arrive does not always run on first. */
    path->state = PATH_YIELDED;
}

static bool have_all_arrived(const Block *block, const Barrier *barrier) {
    bool has_its_count = barrier->expected > 0 && barrier->arrived >= barrier->expected;
    return has_its_count || barrier->arrived >= block->live_threads;
}

void block_release_barriers(Block *block) {
    for (uint32_t id = 0; block->barriers_in_use >> id; id++) {
        Barrier *barrier = &block->barriers[id];
        if (!(block->barriers_in_use >> id & 1) || !have_all_arrived(block, barrier))
            continue;
        ANNOUNCE(block->grid->executor, barrier_opens, block, id);
        for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
            for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
                if (path->state == PATH_AT_BARRIER && path->barrier == id)
                    release_path(warp, path, barrier);
        block->barriers_in_use &= ~(1U << id);
        ANNOUNCE(block->worker->executor, barrier, block);
    }
}
