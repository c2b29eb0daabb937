/* Shuffles, votes, match, redux and __syncwarp. Each lane offers its value and waits until the
 * lanes that its mask names have done so too, from this instruction or another like it, or have
 * ended. */
#include "vgpu/exec/internal.h"

static const Operand *sources_of(const Instruction *instruction) {
    return instruction->operands + (instruction->flags & FLAG_PAIR ? 2 : 1);
}

static uint32_t members_of(const Warp *warp, const Instruction *instruction, unsigned lane) {
    return (uint32_t)lane_get(warp, instruction->operands[instruction->operand_count - 1], lane);
}

void path_arrive_at_collective(Warp *warp, Path *path) {
    const Instruction *instruction = path_instruction(path);
    if (!(instruction->flags & FLAG_WARP))
        FOR_EACH_LANE(lane, path->lanes)
            warp->offered[lane] = lane_get(warp, sources_of(instruction)[0], lane);
    path->state = PATH_AT_COLLECTIVE;
    worker_surcharge(warp->worker, (uint64_t)2 * count_lanes(path->lanes));
    warp_release_collectives(warp);
}

static unsigned source_lane(const Warp *warp, const Instruction *instruction, int lane,
                            bool *is_in_range) {
    const Operand *sources = sources_of(instruction);
    int from = shuffle_source(instruction->mode, lane,
                              (uint32_t)lane_get(warp, sources[1], (unsigned)lane),
                              (uint32_t)lane_get(warp, sources[2], (unsigned)lane));
    *is_in_range = from >= 0;
    return (unsigned)(*is_in_range ? from : lane);
}

unsigned exec_shuffle_source(const Warp *warp, const Instruction *instruction, unsigned lane) {
    bool is_in_range = false;
    return source_lane(warp, instruction, (int)lane, &is_in_range);
}

static bool waits_at(const Warp *warp, unsigned lane, const Instruction *instruction) {
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->lanes >> lane & 1)
            return path_instruction(path) == instruction;
    return false;
}

/* CUDA leaves it undefined what a lane gives if it takes no part. Hardware gives 0. */
static uint64_t shuffle(Warp *warp, const Instruction *instruction, unsigned lane, uint32_t present,
                        bool *is_in_range) {
    unsigned source = source_lane(warp, instruction, (int)lane, is_in_range);
    warp->shuffled_from[lane] = (uint8_t)source;
    uint32_t both = 1U << lane | 1U << source;
    bool is_undefined = (both & present & members_of(warp, instruction, lane)) != both;
    if (is_undefined || (warp->path_count > 1 && !waits_at(warp, source, instruction)))
        ANNOUNCE(executor_of(warp), odd_shuffle,
                 &(OddShuffle){warp, instruction, lane, source, is_undefined});
    if (is_undefined && executor_of(warp)->is_reversed)
        return POISON;
    return present >> source & 1 ? warp->offered[source] : 0;
}

static uint32_t lanes_offering(const Warp *warp, uint32_t lanes, uint64_t value) {
    uint32_t same = 0;
    FOR_EACH_LANE(lane, lanes)
        same |= (uint32_t)(warp->offered[lane] == value) << lane;
    return same;
}

static uint64_t combine_offers(const Warp *warp, const Instruction *instruction, uint32_t lanes) {
    uint64_t result = warp->offered[first_lane(lanes)];
    FOR_EACH_LANE(lane, lanes & (lanes - 1))
        result = atomic_result(instruction, result, warp->offered[lane], 0);
    return result;
}

static uint64_t result_for(Warp *warp, const Instruction *instruction, unsigned lane,
                           uint32_t present, bool *second) {
    if (instruction->opcode == OP_SHFL)
        return shuffle(warp, instruction, lane, present, second);
    uint32_t members = members_of(warp, instruction, lane) & present;
    if (instruction->opcode == OP_MATCH) {
        uint32_t same = lanes_offering(warp, members, warp->offered[lane]);
        *second = same == members;
        return instruction->mode == MODE_ANY || *second ? same : 0;
    }
    if (instruction->opcode == OP_REDUX)
        return combine_offers(warp, instruction, members | 1U << lane);
    return vote_outcome(instruction->mode, members & ~lanes_offering(warp, members, 0), members);
}

/* The lanes that wait at instructions which can pair with this path's. */
static uint32_t lanes_alike(const Warp *warp, const Path *path) {
    const Instruction *instruction = path_instruction(path);
    uint32_t lanes = 0;
    for (const Path *other = warp->paths; other < warp->paths + warp->path_count; other++)
        if (other->state == PATH_AT_COLLECTIVE &&
            path_instruction(other)->opcode == instruction->opcode &&
            path_instruction(other)->mode == instruction->mode &&
            !instruction_needs_whole_warp(path_instruction(other)))
            lanes |= other->lanes;
    return lanes;
}

/* A matrix instruction cannot do without a lane, even one that has ended. */
static bool is_warp_whole(const Warp *warp, const Path *path) {
    uint32_t lanes = 0;
    for (const Path *other = warp->paths; other < warp->paths + warp->path_count; other++)
        if (other->state == PATH_AT_COLLECTIVE && other->frame == path->frame &&
            other->at == path->at)
            lanes |= other->lanes;
    return lanes == ALL_LANES;
}

/* Each lane's mask is kept in `masks`, since its result may go to the same register. */
static bool try_to_complete(Warp *warp, const Path *path, uint32_t masks[WARP_SIZE]) {
    const Instruction *instruction = path_instruction(path);
    uint32_t present = lanes_alike(warp, path);
    uint32_t needed = 0;
    warp_enter(warp, path->frame);
    FOR_EACH_LANE(lane, path->lanes) {
        masks[lane] = members_of(warp, instruction, lane);
        needed |= masks[lane];
    }
    if (instruction_needs_whole_warp(instruction))
        return is_warp_whole(warp, path);
    if (needed & warp->live & ~present)
        return false;
    if (instruction->flags & FLAG_WARP)
        return true;
    FOR_EACH_LANE(lane, path->lanes) {
        bool second = false;
        uint64_t result = result_for(warp, instruction, lane, present, &second);
        lane_set(warp, instruction->operands[0], lane, result);
        if (instruction->flags & FLAG_PAIR)
            lane_set(warp, instruction->operands[1], lane, second);
    }
    return true;
}

static void announce(Warp *warp, const Path *path, uint32_t released, const uint32_t *masks) {
    Collective collective = {.warp = warp, .instruction = path_instruction(path)};
    warp_enter(warp, path->frame);
    const Instruction *instruction = collective.instruction;
    bool is_uniform =
        instruction->operands[instruction->operand_count - 1].kind == OPERAND_CONSTANT;
    for (uint32_t left = path->lanes; left; left &= ~collective.lanes) {
        collective.mask = masks[first_lane(left)];
        collective.lanes = is_uniform ? left : 0;
        FOR_EACH_LANE(lane, is_uniform ? 0 : left)
            if (masks[lane] == collective.mask)
                collective.lanes |= 1U << lane;
        collective.met = collective.mask & (released | ~warp->live);
        ANNOUNCE(executor_of(warp), collective, &collective);
    }
}

void warp_release_collectives(Warp *warp) {
    uint32_t released = 0;
    uint32_t masks[WARP_SIZE];
    for (uint32_t i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_AT_COLLECTIVE &&
            try_to_complete(warp, &warp->paths[i], masks))
            released |= warp->paths[i].lanes;
    if (!released)
        return;
    for (uint32_t i = 0; i < warp->path_count; i++) {
        if (warp->paths[i].lanes & released) {
            if (executor_of(warp)->mode == RUN_CHECKED)
                announce(warp, &warp->paths[i], released, masks);
            warp->paths[i].state = PATH_READY;
            warp->paths[i].at++;
        }
    }
    ANNOUNCE(executor_of(warp), lanes_meet, warp, released);
}
