/* The race checker's memory of an allocation. Most memory is used a whole line at a time, by a copy
 * or by a warp's lanes in a row, so a line has one pair of stamps until its words come to differ.
 */
#ifndef VGPU_CHECKERS_SHADOW_H
#define VGPU_CHECKERS_SHADOW_H

#include "vgpu/checkers/stamps.h"

enum {
    LINE_WORDS = 32,
    LINE_BYTES = 4 * LINE_WORDS,
};

typedef struct {
    Stamp write;
    Stamp read; /* or an atomic, which reads too */
} Word;

typedef struct {
    Word first;
    uint8_t write_shift, read_shift; /* word i was used by the first's thread + (i >> shift) */
    bool is_spelt_out;               /* each word has its own stamps, and the above are stale */
} Line;

typedef struct {
    Line *lines; /* null for shared memory, which is small and always spelt out */
    Word *words;
} RaceShadow;

RaceShadow shadow_of(Allocation *allocation, size_t slot);
void shadow_spell_out(RaceShadow shadow, uint64_t line);

static inline Word *shadow_word(RaceShadow shadow, uint64_t offset) {
    if (shadow.lines && !shadow.lines[offset / LINE_BYTES].is_spelt_out)
        shadow_spell_out(shadow, offset / LINE_BYTES);
    return &shadow.words[offset / 4];
}

#endif
