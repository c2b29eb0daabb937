#include "debug/world.h"

const BlockState *world_block(const World *world, ThreadId id) {
    if (!world->launch || world->launch->number != id.launch || id.thread >= world->launch->threads)
        return NULL;
    const BlockState *block = world->resident;
    while (block && block->index != id.block)
        block = block->next;
    return block;
}

const CallFrame *world_frame(const World *world, ThreadId id) {
    const BlockState *block = world_block(world, id);
    return block ? block->warps[id.thread / LANES].frames[id.thread % LANES] : NULL;
}

ThreadStage world_stage(const World *world, ThreadId id) {
    const Launch *launch = world->launch;
    if (!launch || launch->number != id.launch)
        return THREAD_UNKNOWN;
    if (world_frame(world, id))
        return THREAD_LIVE;
    const BlockState *block = world_block(world, id);
    bool has_exited = id.block >= launch->begun_from && id.block < launch->begun_to;
    if (block)
        has_exited = block->warps[id.thread / LANES].exited >> id.thread % LANES & 1;
    return has_exited ? THREAD_EXITED : THREAD_NOT_STARTED;
}

ThreadId world_thread_of(const World *world, unsigned warp, unsigned lane) {
    return (ThreadId){world->launch->number, world->running->index, warp * LANES + lane};
}

MemoryRegion *regions_find(MemoryRegion *list, uint64_t address) {
    while (list && address - list->extent.address >= list->extent.size)
        list = list->next;
    return list;
}

uint8_t *region_bytes(MemoryRegion *region, uint64_t address, uint64_t size) {
    if (!region)
        return NULL;
    uint64_t offset = address - region->extent.address;
    if (offset > region->extent.size || size > region->extent.size - offset)
        return NULL;
    return region->bytes + offset;
}

void world_fill_with_poison(const World *world, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(world->device.poison >> (i % sizeof(uint32_t) * 8));
}

uint8_t *frames_find_local(const CallFrame *frame, unsigned lane, uint64_t offset,
                           uint64_t *available) {
    for (; frame; frame = frame->caller) {
        uint64_t within = offset - frame->layout.start;
        if (within < frame->layout.size) {
            *available = frame->layout.size - within;
            return frame->locals + (size_t)lane * frame->layout.size + within;
        }
    }
    return NULL;
}

const Action *frame_reached(const CallFrame *frame, unsigned lane) {
    uint32_t reached = frame->reached[lane];
    return reached ? &frame->function->actions.items[reached - 1] : NULL;
}

bool world_address_is_local(const World *world, uint64_t address) {
    return world->device.local_window != 0 &&
           address >> RECORDING_WINDOW_BITS == world->device.local_window >> RECORDING_WINDOW_BITS;
}

const MemoryRegion *world_region(const World *world, ThreadId id, uint64_t address) {
    const BlockState *block = world_block(world, id);
    const MemoryRegion *region = block ? regions_find(block->shared, address) : NULL;
    return region ? region : regions_find(world->regions, address);
}

const uint8_t *world_memory(const World *world, ThreadId id, uint64_t address,
                            uint64_t *available) {
    if (world_address_is_local(world, address))
        return frames_find_local(world_frame(world, id), id.thread % LANES,
                                 address % (1U << RECORDING_STACK_BITS), available);
    const MemoryRegion *region = world_region(world, id, address);
    if (!region)
        return NULL;
    uint64_t offset = address - region->extent.address;
    *available = region->extent.size - offset;
    return region->bytes + offset;
}

Coordinates coordinates_of(const uint32_t shape[3], uint64_t index) {
    return (Coordinates){{(uint32_t)(index % shape[0]), (uint32_t)(index / shape[0] % shape[1]),
                          (uint32_t)(index / shape[0] / shape[1])}};
}

uint64_t coordinates_index(const uint32_t shape[3], Coordinates position) {
    return ((uint64_t)position.axis[2] * shape[1] + position.axis[1]) * shape[0] + position.axis[0];
}

CoordinatesText coordinates_text(const uint32_t shape[3], uint64_t index) {
    Coordinates at = coordinates_of(shape, index);
    CoordinatesText written;
    SET_FIELD(written.text, "(%u,%u,%u)", at.axis[0], at.axis[1], at.axis[2]);
    return written;
}
