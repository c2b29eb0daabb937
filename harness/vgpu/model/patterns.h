/* What one warp's addresses cost in the memory system. */
#ifndef VGPU_MODEL_PATTERNS_H
#define VGPU_MODEL_PATTERNS_H

#include "vgpu/exec/events.h"

/* The different `unit`-byte pieces that the lanes touch, by number; no lane's spans two. */
unsigned pattern_pieces(const Access *access, uint32_t lanes, unsigned unit_bits,
                        uint64_t pieces[WARP_SIZE]);
/* Passes through shared memory: each bank serves one word in a pass. */
unsigned pattern_wavefronts(const Access *access);
/* Whether `load` can be sent off while `earlier`, which this warp ran last, is still on its way. */
bool pattern_overlaps(const Instruction *earlier, const Instruction *load);

#endif
