/* Hands out the arena: the in-memory file that holds pinned and managed memory, and that both
 * the program and the device map. The Mailbox is at its start.
 *
 * Offsets in the file are used again once they are free, so the file's size limits only the
 * memory that is in use at once. Addresses in the program are never used again, so that a stale
 * pointer faults. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#include "vgpu/device/link.h"
#include "vgpu/device/services.h"

/* First fit. Finds the lowest free offset, and the index that a block there would have in the
 * list. Returns false if there is no room. */
static bool find_room(const Link *link, uint64_t size, uint64_t *offset, size_t *index) {
    *offset = round_up(sizeof(Mailbox), ARENA_UNIT);
    for (*index = 0; *index < link->blocks.count; ++*index) {
        const ArenaBlock *next = &link->blocks.items[*index];
        if (size <= next->offset - *offset)
            return true;
        *offset = next->offset + round_up(next->size, ARENA_UNIT);
    }
    return *offset <= link->arena_bytes && size <= link->arena_bytes - *offset;
}

/* The pages go back to the system, and read as zero. */
static void clear(Device *device, const ArenaBlock *block) {
    if (fallocate(device->setup.arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  (off_t)block->offset, (off_t)round_up(block->size, ARENA_UNIT)) != 0)
        memset(block->storage, 0, block->size);
}

ArenaBlock arena_allocate(Device *device, uint64_t size, bool is_cudas) {
    Link *link = &device->link;
    ArenaBlock block = {.size = size};
    size_t index = 0;
    if (!find_room(link, size, &block.offset, &index))
        return (ArenaBlock){0};
    Order map = {.kind = ORDER_MAP, .offset = block.offset, .size = size, .is_cudas = is_cudas};
    block.address = link_order(device, map).address;
    if (block.address == 0)
        return (ArenaBlock){0};
    /* The program chooses the address, and must not hide one allocation behind another. Only a
     * registered range can honestly be there: it may have been unmapped while still registered. */
    if (!link_is_host_range(block.address, size) ||
        allocation_overlapping(device, block.address, size, MEMORY_REGISTERED))
        device_end(device, WIRE_PROGRAM_GARBLED);
    void *storage = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, device->setup.arena,
                         (off_t)block.offset);
    if (storage == MAP_FAILED)
        return (ArenaBlock){0};
    block.storage = storage;
    ARRAY_PUSH(link->blocks, block);
    ArenaBlock *place = link->blocks.items + index;
    memmove(place + 1, place, (link->blocks.count - 1 - index) * sizeof *place);
    *place = block;
    device->host_work.bytes += size;
    return block;
}

void arena_release(Device *device, const uint8_t *storage) {
    Link *link = &device->link;
    for (size_t i = 0; i < link->blocks.count; i++) {
        ArenaBlock block = link->blocks.items[i];
        if (block.storage != storage)
            continue;
        link_order(device,
                   (Order){.kind = ORDER_UNMAP, .address = block.address, .size = block.size});
        clear(device, &block);
        munmap(block.storage, block.size);
        link->blocks.count--;
        memmove(link->blocks.items + i, link->blocks.items + i + 1,
                (link->blocks.count - i) * sizeof block);
        return;
    }
}
