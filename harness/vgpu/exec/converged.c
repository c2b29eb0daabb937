/* Collective instructions in the usual case: the warp is all in one path, and every lane
 * names the same members, so nobody has to wait. collectives.c has the general case. */
#include "vgpu/exec/rows.h"
#include "vgpu/exec/vectors.h"

/* False unless it is the same in all of the lanes. */
INLINED bool uniform_value(const Warp *warp, Operand operand, uint32_t lanes, uint32_t *value) {
    *value = (uint32_t)lane_get(warp, operand, first_lane(lanes));
    if (operand.kind == OPERAND_CONSTANT)
        return true;
    const Word *words = operand_values(warp, operand);
    uint32_t first = *value;
    uint32_t differences = 0;
    if (operand.width == WIDTH_32)
        FOR_ALL_LANES(lane)
            differences |= lane_bit[lane] & (words[lane] != first ? ALL_LANES : 0);
    return operand.width == WIDTH_32 && !(differences & lanes);
}

/* With a constant mode, so that each gets a loop of its own. Returns the lanes that are in range.
 */
INLINED uint32_t find_sources(Mode mode, const Word *distances, const Word *limits,
                              uint32_t *offsets) {
    uint32_t in_range = 0;
    FOR_ALL_LANES(lane) {
        int source = shuffle_source(mode, (int)lane, distances[lane], limits[lane]);
        in_range |= lane_bit[lane] & (source >= 0 ? ALL_LANES : 0);
        offsets[lane] = WORD * (source >= 0 ? (uint32_t)source : lane);
    }
    return in_range;
}

INLINED bool shuffle_all(Warp *warp, const Instruction *instruction) {
    bool has_pair = instruction->flags & FLAG_PAIR;
    const Operand *operands = instruction->operands;
    const Operand *sources = operands + (has_pair ? 2 : 1);
    if (operands[0].width != WIDTH_32 || sources[0].width != WIDTH_32 ||
        sources[1].width != WIDTH_32 || sources[2].width != WIDTH_32 ||
        (has_pair && operands[1].width != WIDTH_PREDICATE))
        return false;
    const Word *distances = operand_values(warp, sources[1]);
    const Word *limits = operand_values(warp, sources[2]);
    uint32_t offsets[WARP_SIZE];
    uint32_t in_range = 0;
    if (instruction->mode == MODE_UP)
        in_range = find_sources(MODE_UP, distances, limits, offsets);
    else if (instruction->mode == MODE_DOWN)
        in_range = find_sources(MODE_DOWN, distances, limits, offsets);
    else if (instruction->mode == MODE_BFLY)
        in_range = find_sources(MODE_BFLY, distances, limits, offsets);
    else
        in_range = find_sources(MODE_IDX, distances, limits, offsets);
    Row results[ROWS];
    FOR_ALL_ROWS(row)
        gather_row(&results[row], operand_values(warp, sources[0]), offsets + row * ROW_LANES);
    FOR_ALL_ROWS(row)
        ((Row *)operand_values(warp, operands[0]))[row] = results[row];
    if (has_pair)
        predicate_set(warp, operands[1], ALL_LANES, in_range);
    return true;
}

INLINED void give_to_all(Warp *warp, Operand result, uint32_t lanes, uint32_t value) {
    if (result.width == WIDTH_PREDICATE)
        predicate_set(warp, result, lanes, value & 1 ? ALL_LANES : 0);
    else if (result.width == WIDTH_32 && lanes == ALL_LANES)
        FOR_ALL_ROWS(row)
            fill_row((Row *)operand_values(warp, result) + row, value);
    else
        FOR_EACH_LANE(lane, lanes)
            lane_set(warp, result, lane, value);
}

static bool is_on_words(const Instruction *instruction) {
    return instruction->operands[0].width == WIDTH_32 &&
           instruction->operands[1].width == WIDTH_32 && !(instruction->flags & FLAG_PAIR);
}

INLINED bool match_any(Warp *warp, const Instruction *instruction) {
    if (instruction->mode != MODE_ANY || !is_on_words(instruction))
        return false;
    const Word *values = operand_values(warp, instruction->operands[1]);
    Row same[ROWS] = {{0}};
    FOR_ALL_LANES(lane)
        FOR_ALL_ROWS(row)
            same[row] |= (Row)(((const Row *)values)[row] == values[lane]) & lane_bit[lane];
    FOR_ALL_ROWS(row)
        ((Row *)operand_values(warp, instruction->operands[0]))[row] = same[row];
    return true;
}

INLINED bool add_up(Warp *warp, const Instruction *instruction) {
    if (instruction->mode != MODE_ADD || !is_on_words(instruction))
        return false;
    const Word *values = operand_values(warp, instruction->operands[1]);
    uint32_t sum = 0;
    FOR_ALL_LANES(lane)
        sum += values[lane];
    give_to_all(warp, instruction->operands[0], ALL_LANES, sum);
    return true;
}

INLINED bool vote(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Operand result = instruction->operands[0];
    if (instruction->operands[1].width != WIDTH_PREDICATE || (instruction->flags & FLAG_PAIR))
        return false;
    uint32_t votes = operand_predicate(warp, instruction->operands[1]) & lanes;
    give_to_all(warp, result, lanes, vote_outcome(instruction->mode, votes, lanes));
    return true;
}

bool IN_THIS_COPY(converged_collective)(Warp *warp, const void *argument, uint32_t lanes) {
    const Instruction *instruction = argument;
    uint32_t members = 0;
    if (instruction_needs_whole_warp(instruction))
        return lanes == ALL_LANES;
    if (lanes != warp->live ||
        !uniform_value(warp, instruction->operands[instruction->operand_count - 1], lanes,
                       &members) ||
        (lanes & ~members))
        return false;
    if (instruction->opcode == OP_SHFL)
        return lanes == ALL_LANES && shuffle_all(warp, instruction);
    if (instruction->opcode == OP_MATCH)
        return lanes == ALL_LANES && match_any(warp, instruction);
    if (instruction->opcode == OP_REDUX)
        return lanes == ALL_LANES && add_up(warp, instruction);
    if (instruction->opcode == OP_VOTE)
        return vote(warp, instruction, lanes);
    return instruction->flags & FLAG_WARP;
}
