/* What one warp's addresses cost in the memory system. */
#ifndef VGPU_MODEL_PATTERNS_H
#define VGPU_MODEL_PATTERNS_H

#include "vgpu/exec/events.h"

enum {
    SECTOR_BITS = 5,
    LINE_BITS = 7,
};

/* For the three below, which answer at once for a dense access. */
unsigned pattern_scattered_pieces(const Access *access, uint32_t lanes, unsigned unit_bits,
                                  uint64_t pieces[WARP_SIZE]);
unsigned pattern_scattered_wavefronts(const Access *access);

/* The different `unit`-byte pieces that the lanes touch, by number; no lane's spans two. */
static inline unsigned pattern_pieces(const Access *access, uint32_t lanes, unsigned unit_bits,
                                      uint64_t pieces[WARP_SIZE]) {
    if (!access->is_dense || lanes != ALL_LANES || access->size > 1U << unit_bits)
        return pattern_scattered_pieces(access, lanes, unit_bits, pieces);
    uint64_t piece = access->offsets[0] >> unit_bits;
    uint64_t last = access->offsets[WARP_SIZE - 1] >> unit_bits;
    unsigned count = 0;
    do
        pieces[count++] = piece;
    while (piece++ < last);
    return count;
}

/* How many lines of the cache the lanes touch. */
static inline unsigned pattern_lines(const Access *access) {
    uint64_t lines[WARP_SIZE];
    if (!access->is_dense)
        return pattern_scattered_pieces(access, access->lanes, LINE_BITS, lines);
    return (unsigned)((access->offsets[WARP_SIZE - 1] >> LINE_BITS) -
                      (access->offsets[0] >> LINE_BITS) + 1);
}

/* Passes through shared memory: each bank serves one word in a pass. */
static inline unsigned pattern_wavefronts(const Access *access) {
    return access->is_dense && access->size == 4 ? 1 : pattern_scattered_wavefronts(access);
}

/* The lanes for each different word, rounded up. */
unsigned pattern_lanes_per_word(const Access *access);
/* The cycles in which L1 finds that many lines. */
unsigned pattern_lookups(unsigned lines);

#endif
