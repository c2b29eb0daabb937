#include "vgpu/checkers/shadow.h"

RaceShadow shadow_of(Allocation *allocation, size_t slot) {
    size_t count = round_up(allocation->size, LINE_BYTES) / LINE_BYTES;
    Line *lines =
        memory_shadow(allocation, slot, count * (sizeof(Line) + LINE_WORDS * sizeof(Word)));
    return (RaceShadow){lines, (Word *)(lines + count)};
}

static Stamp threads_on(Stamp stamp, uint32_t threads) {
    stamp.thread = (stamp.thread + threads) & (DEVICE_BLOCK_THREADS - 1);
    return stamp;
}

void shadow_spell_out(RaceShadow shadow, uint64_t line) {
    Line *whole = &shadow.lines[line];
    for (uint32_t i = 0; i < LINE_WORDS; i++)
        shadow.words[line * LINE_WORDS + i] =
            (Word){threads_on(whole->first.write, i >> whole->write_shift),
                   threads_on(whole->first.read, i >> whole->read_shift)};
    whole->is_spelt_out = true;
}
