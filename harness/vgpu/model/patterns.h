/* What one warp's addresses cost in the memory system. */
#ifndef VGPU_MODEL_PATTERNS_H
#define VGPU_MODEL_PATTERNS_H

#include "vgpu/exec/events.h"

enum {
    SECTOR_BITS = 5,
    LINE_BITS = 7,
};

/* The different `unit`-byte pieces that the lanes touch, by number; no lane's spans two. */
unsigned pattern_pieces(const Access *access, uint32_t lanes, unsigned unit_bits,
                        uint64_t pieces[WARP_SIZE]);
/* Passes through shared memory: each bank serves one word in a pass. */
unsigned pattern_wavefronts(const Access *access);
/* The lanes for each different word, rounded up. */
unsigned pattern_deepest_pile(const Access *access);
/* The cycles in which L1 finds that many lines. */
unsigned pattern_lookups(unsigned lines);

#endif
