#include "vgpu/model/local_arrays.h"

#include <math.h>

#include "vgpu/exec/exec.h"
#include "vgpu/model/caches.h"
#include "vgpu/model/patterns.h"

enum {
    WORD_BYTES = 4
};

/* The arguments of calls are on our stack too, at fixed places; hardware has them in registers. */
static bool is_in_memory(const Access *access) {
    const Instruction *instruction = access->instruction;
    Operand base = instruction->operands[instruction->opcode == OP_ST ? 0 : instruction->vector];
    return access->warp->block->grid->kernel->machine_frame_bytes > 0 &&
           (base.kind != OPERAND_REGISTER || base.offset != REGISTER_FRAME_POINTER);
}

void local_arrays_add(LocalArrays *arrays, const Access *access) {
    if (!is_in_memory(access))
        return;
    Access interleaved = {0};
    if (arrays->highest == 0)
        arrays->lowest = UINT64_MAX;
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = access->offsets[lane] - (uint64_t)lane * access->warp->stack_stride;
        interleaved.offsets[lane] = (offset / WORD_BYTES * WARP_SIZE + lane) * WORD_BYTES;
        arrays->lowest = MIN_OF(arrays->lowest, offset);
        arrays->highest = MAX_OF(arrays->highest, offset + access->size);
    }
    uint64_t pieces[WARP_SIZE];
    double words = access->warp->weight * ceil((double)access->size / WORD_BYTES);
    double bytes = words * DEVICE_SECTOR_BYTES *
                   pattern_pieces(&interleaved, access->lanes, SECTOR_BITS, pieces);
    if (access->kind == ACCESS_LOAD)
        arrays->loaded += bytes;
    else
        arrays->stored += bytes;
    arrays->wavefronts +=
        words * pattern_lookups(pattern_pieces(&interleaved, access->lanes, LINE_BITS, pieces));
    if (bytes > arrays->heaviest) {
        arrays->heaviest = bytes;
        arrays->location = warp_location(access->warp, access->instruction);
    }
}

LocalLoad local_arrays_load(const LocalArrays *arrays, Grid *grid) {
    uint64_t threads = dim3_volume(grid->threads);
    double blocks = model_blocks_on_an_sm(grid);
    double in_use = blocks * (double)threads * (double)(arrays->highest - arrays->lowest);
    double shared = blocks * (double)exec_shared_bytes(grid->kernel, grid->dynamic_shared);
    double scale = sample_scale(grid);
    double loaded = scale * arrays->loaded * model_l1_misses(in_use, shared);
    double stored = scale * arrays->stored;
    double dram = scale * (arrays->loaded + arrays->stored) * model_l2_misses(in_use * DEVICE_SMS);
    return (LocalLoad){loaded, stored, dram, scale * arrays->wavefronts};
}
