/* Nearly every access has all its lanes inside the piece of memory that the same instruction used
 * last time. So a block remembers that piece, as a Window, and an access only has to be held
 * against its bounds. Whatever does not fit in one window goes to access.c, which alone decides on
 * faults.
 *
 * A full warp is looked at by rows, since it often spans several rows of a tile. If each uses
 * consecutive words, or one word, only the rows' ends need checking, and each moves as one vector.
 */
#ifndef VGPU_EXEC_WINDOWS_H
#define VGPU_EXEC_WINDOWS_H

#include "vgpu/exec/rows.h"

enum {
    TURNS_AHEAD = 4
};

/* The bytes that each lane uses: `span` of them, from its address plus `displacement`. */
typedef struct {
    const Instruction *instruction;
    Operand address;
    uint64_t displacement;
    uint32_t span, alignment;
} Extent;

/* A warp runs its loop to the end before the next warp starts, so in a grid-stride loop it leaps
 * through memory in a way that the processor does not prefetch_distance. Returns how far ahead to
 * fetch. */
INLINED uint64_t prefetch_distance(Window *window, uint64_t offset) {
    uint64_t leap = offset - window->latest;
    window->latest = offset;
    return TURNS_AHEAD * leap;
}

INLINED void prefetch(const uint8_t *bytes, uint64_t ahead) {
    __builtin_prefetch(address_as_pointer((uintptr_t)bytes + ahead));
}

/* Whether each lane's address is `stride` after that of the one before it in its row. Gives the
 * rows' offsets from `start`. */
INLINED bool are_rows_strided(const void *addresses, bool is_wide, uint32_t stride, uint64_t start,
                              uint64_t *offsets) {
    Row uneven = {0};
    FOR_ALL_ROWS(row) {
        if (is_wide) {
            const RowOfPairs *pairs = (const RowOfPairs *)addresses + 2 * row;
            uint64_t first = ((const Pair *)addresses)[row * ROW_LANES];
            uneven |= (Row)((pairs[0] - (RowOfPairs){0, 1, 2, 3} * stride) ^ first);
            uneven |= (Row)((pairs[1] - (RowOfPairs){4, 5, 6, 7} * stride) ^ first);
            offsets[row] = first - start;
        } else {
            uint32_t first = ((const Word *)addresses)[row * ROW_LANES];
            uneven |=
                (((const Row *)addresses)[row] - (Row){0, 1, 2, 3, 4, 5, 6, 7} * stride) ^ first;
            offsets[row] = (uint32_t)(first - start);
        }
    }
    return is_zero(&uneven);
}

/* Gives where each row starts, if the instruction's window holds them all, `stride` apart. */
INLINED bool locate_rows(uint8_t **rows, Warp *warp, const Extent *extent, bool is_wide,
                         uint32_t stride) {
    Window *window = &warp->block->windows[extent->instruction->window];
    uint64_t offsets[ROWS];
    if (window->instruction != extent->instruction ||
        !are_rows_strided(operand_values(warp, extent->address), is_wide, stride,
                          window->start - extent->displacement, offsets))
        return false;
    uint64_t last = window->size - extent->span - (uint64_t)(ROW_LANES - 1) * stride;
    /* All of these stay below 2^63 exactly when every row is inside. */
    uint64_t outside = last;
    uint64_t low_bits = window->start;
    FOR_ALL_ROWS(row) {
        outside |= offsets[row] | (last - offsets[row]);
        low_bits |= offsets[row];
    }
    if (outside >> 63 || low_bits % WORD)
        return false;
    FOR_ALL_ROWS(row)
        rows[row] = window->bytes + offsets[row];
    if (is_wide && window->space == SPACE_GLOBAL) {
        uint64_t ahead = prefetch_distance(window, offsets[0]);
        prefetch(rows[0], ahead);
        prefetch(rows[2], ahead);
    }
    return true;
}

/* A cheap guess between the two patterns: consecutive words if true, and else one word for a row.
 */
INLINED bool first_lanes_differ(const Warp *warp, Operand address, bool is_wide) {
    const Word *words = operand_values(warp, address);
    return words[0] != words[is_wide ? 2 : 1];
}

#endif
