/* Loads and stores of whole rows of words, for checked runs. They announce just what
 * access.c would, and leave any other access to it. */
#include "vgpu/exec/vectors.h"
#include "vgpu/exec/windows.h"

/* With a constant stride. False, with nothing done, unless the instruction's window holds the rows.
 */
INLINED bool describe_rows(Access *access, uint8_t **rows, Warp *warp,
                           const Instruction *instruction, Operand address, uint32_t stride) {
    Extent extent = {instruction, address, (uint64_t)instruction->displacement, WORD};
    const Window *window = &warp->block->windows[instruction->window];
    if (executor_of(warp)->mode != RUN_CHECKED)
        return false;
    if (!(address.width == WIDTH_64 ? locate_rows(rows, warp, &extent, true, stride)
                                    : locate_rows(rows, warp, &extent, false, stride)))
        return false;
    access->warp = warp;
    access->instruction = instruction;
    access->space = window->space;
    access->size = WORD;
    access->lanes = ALL_LANES;
    access->unchanged = 0;
    access->allocation = window->allocation;
    access->shared = window->shared;
    access->storage = window->shared ? warp->block->shared : window->bytes;
    bool is_dense = stride == WORD;
    FOR_ALL_ROWS(row) {
        uint64_t first = (uint64_t)(rows[row] - access->storage);
        RowOfPairs *offsets = (RowOfPairs *)access->offsets + 2 * row;
        offsets[0] = first + (RowOfPairs){0, 1, 2, 3} * stride;
        offsets[1] = first + (RowOfPairs){4, 5, 6, 7} * stride;
        is_dense &= rows[row] - rows[0] == (ptrdiff_t)(row * sizeof(Row));
    }
    access->is_dense = is_dense;
    access->is_by_rows = true;
    return true;
}

void IN_THIS_COPY(observed_load)(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    Operand address = instruction->operands[1];
    Row *result = operand_values(warp, instruction->operands[0]);
    uint8_t *rows[ROWS];
    Access access;
    bool is_stepped = first_lanes_differ(warp, address, address.width == WIDTH_64);
    if (lanes == ALL_LANES && is_stepped &&
        describe_rows(&access, rows, warp, instruction, address, WORD)) {
        FOR_ALL_ROWS(row)
            result[row] = *(const Row *)rows[row];
    } else if (lanes == ALL_LANES && !is_stepped &&
               describe_rows(&access, rows, warp, instruction, address, 0)) {
        FOR_ALL_ROWS(row)
            fill_row(&result[row], *(const Word *)rows[row]);
    } else {
        run_load(warp, instruction, lanes);
        return;
    }
    access.kind = ACCESS_LOAD;
    access_finish(&access);
}

void IN_THIS_COPY(observed_store)(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    uint8_t *rows[ROWS];
    Access access;
    if (lanes != ALL_LANES ||
        !describe_rows(&access, rows, warp, instruction, instruction->operands[0], WORD)) {
        run_store(warp, instruction, lanes);
        return;
    }
    access.kind = ACCESS_STORE;
    const Row *values = operand_values(warp, instruction->operands[1]);
    FOR_ALL_ROWS(row) {
        Row is_equal = (Row)(*(const Row *)rows[row] == values[row]);
        access.unchanged |= row_mask(&is_equal) << row * ROW_LANES;
        *(Row *)rows[row] = values[row];
    }
    access_finish(&access);
}
