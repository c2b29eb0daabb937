/* Loads and stores on surfaces. Unlike a texture's, a surface's coordinates are integers, and the
 * first counts bytes. The instruction says whether an access outside faults, is clamped or is left
 * out. The bytes move through access.c. */
#include "vgpu/exec/internal.h"

static void refuse_surface(Warp *warp, const Instruction *instruction, unsigned lane,
                           FaultKind kind, const SurfaceFault *surface) {
    if (warp->worker->rehearsal)
        return;
    exec_fault(&(Fault){.kind = kind,
                        .warp = warp,
                        .instruction = instruction,
                        .lane = lane,
                        .access = instruction->opcode == OP_SULD ? ACCESS_LOAD : ACCESS_STORE,
                        .size = type_bits(instruction->type) / 8 * instruction->vector,
                        .surface = *surface});
}

/* False if the lane's access is to be left out. */
static bool find_on_surface(Warp *warp, const Instruction *instruction, unsigned lane,
                            TexelAccess *access) {
    const Operand *sources =
        instruction->operands + (instruction->opcode == OP_SULD ? instruction->vector : 0);
    const Texture *surface = texture_of_lane(warp, instruction, *sources++, lane);
    if (!surface)
        return false;
    const Texels *texels = &surface->texels;
    int64_t place[TEXTURE_AXES] = {0};
    if (instruction->geometry.is_layered)
        place[2] = (int32_t)lane_get(warp, *sources++, lane);
    for (unsigned axis = 0; axis < instruction->geometry.axes; axis++)
        place[axis] = (int32_t)lane_get(warp, sources[axis], lane);
    int64_t row_bytes = (int64_t)texels->sizes[0] * texel_bytes(texels->format);
    const int64_t ends[] = {row_bytes, texels->sizes[1], texels->sizes[2]};
    const int64_t lasts[] = {row_bytes - access->size, ends[1] - 1, ends[2] - 1};
    if (place[0] % access->size != 0) {
        refuse_surface(warp, instruction, lane, FAULT_MISALIGNED, &(SurfaceFault){0, place[0]});
        return false;
    }
    for (unsigned axis = 0; axis < TEXTURE_AXES; axis++) {
        if (place[axis] >= 0 && place[axis] <= lasts[axis])
            continue;
        if (instruction->mode == MODE_TRAP_OUTSIDE)
            refuse_surface(warp, instruction, lane, FAULT_ADDRESS,
                           &(SurfaceFault){axis, place[axis], ends[axis]});
        if (instruction->mode != MODE_CLAMP_OUTSIDE || lasts[axis] < 0)
            return false;
        place[axis] = MAX_OF(MIN_OF(place[axis], lasts[axis]), 0);
    }
    access->addresses[lane] = texel_address(texels, (uint64_t)(place[0] - place[0] % access->size),
                                            (uint64_t)place[1], (uint64_t)place[2]);
    return true;
}

void run_surface_access(Warp *warp, const Instruction *instruction, uint32_t lanes) {
    bool loads = instruction->opcode == OP_SULD;
    unsigned size = type_bits(instruction->type) / 8;
    const Operand *values =
        instruction->operands + (loads ? 0 : instruction->operand_count - instruction->vector);
    TexelAccess access = {.size = size * instruction->vector};
    FOR_EACH_LANE(lane, lanes)
        if (find_on_surface(warp, instruction, lane, &access))
            access.lanes |= 1U << lane;
    FOR_EACH_LANE(lane, loads ? 0 : lanes)
        for (size_t i = 0; i < instruction->vector; i++)
            write_element(access.bytes[lane] + i * size, size, lane_get(warp, values[i], lane));
    access_texels(warp, instruction, loads ? ACCESS_LOAD : ACCESS_STORE, &access);
    FOR_EACH_LANE(lane, loads ? lanes : 0)
        for (size_t i = 0; i < instruction->vector; i++)
            lane_set(warp, values[i], lane, read_element(access.bytes[lane] + i * size, size));
}
