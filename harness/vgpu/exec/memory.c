#include "vgpu/exec/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "vgpu/exec/device.h"

enum {
    LEAST_GAP = 16 << 20,
    HOST_GAP = 1 << 20,
    SMALL_GAP = 1 << 16, /* for what kernels allocate, which may be very many */
};

static struct {
    ARRAY_OF(Allocation *) sorted;
    Allocation *recent[4];
    size_t recent_next;
    uint64_t next_address, next_number, device_bytes;
} memory;

AddressRange memory_shared_with_host = {.low = UINT64_MAX};

/* How many allocations start at or before the address. */
static size_t rank_of(uint64_t address) {
    size_t low = 0;
    size_t high = memory.sorted.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (memory.sorted.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Allocation *enter(MemoryKind kind, uint64_t address, uint64_t size, void *storage) {
    Allocation *allocation = alloc_zeroed(1, sizeof *allocation);
    *allocation = (Allocation){.address = address,
                               .size = size,
                               .storage = storage,
                               .kind = kind,
                               .number = memory.next_number++};
    size_t at = rank_of(address);
    ARRAY_PUSH(memory.sorted, allocation);
    Allocation **items = memory.sorted.items;
    memmove(items + at + 1, items + at, (memory.sorted.count - 1 - at) * sizeof(Allocation *));
    items[at] = allocation;
    if (allocation_is_on_host(allocation) && kind != MEMORY_PAGEABLE) {
        memory_shared_with_host.low = MIN_OF(memory_shared_with_host.low, address);
        memory_shared_with_host.high = MAX_OF(memory_shared_with_host.high, address + size);
    }
    return allocation;
}

/* An index in bytes where elements were meant overshoots by up to eight times the size. */
static uint64_t gap_around(MemoryKind kind, uint64_t size) {
    bool is_from_kernel = kind == MEMORY_HEAP || kind == MEMORY_ARGUMENTS;
    return round_up(8 * size + (is_from_kernel ? SMALL_GAP : LEAST_GAP), SMALL_GAP);
}

static Allocation *allocate_on_host(MemoryKind kind, uint64_t size) {
    size_t span = size + (size_t)2 * HOST_GAP;
    char *block = mmap(NULL, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    char *start = block + HOST_GAP;
    if (!alloc_open_pages(start, size)) {
        munmap(block, span);
        return NULL;
    }
    return enter(kind, (uintptr_t)start, size, start);
}

Allocation *memory_allocate(MemoryKind kind, uint64_t size) {
    if (size > DEVICE_MEMORY_BYTES - memory.device_bytes)
        return NULL;
    if (kind >= MEMORY_PINNED)
        return allocate_on_host(kind, size);
    uint64_t gap = gap_around(kind, size);
    uint64_t address = DEVICE_ADDRESSES_START + memory.next_address + gap;
    void *storage = address + size + gap < DEVICE_ADDRESSES_END ? alloc_large(size) : NULL;
    if (!storage)
        return NULL;
    memory.next_address += 2 * gap + round_up(size, SMALL_GAP);
    memory.device_bytes += size;
    return enter(kind, address, size, storage);
}

Allocation *memory_adopt(MemoryKind kind, const void *start, uint64_t size) {
    return enter(kind, (uintptr_t)start, size, (void *)start);
}

static void forget(Allocation *allocation) {
    size_t at = rank_of(allocation->address) - 1;
    Allocation **items = memory.sorted.items;
    while (items[at] != allocation)
        at--;
    memmove(items + at, items + at + 1, (--memory.sorted.count - at) * sizeof(Allocation *));
    memset(memory.recent, 0, sizeof memory.recent);
    free(allocation);
}

static void drop_shadows(Allocation *allocation) {
    for (size_t i = 0; i < MAX_OBSERVERS; i++) {
        alloc_release_large(allocation->shadows[i].bytes, allocation->shadows[i].size);
        alloc_release_large(allocation->annexes[i].bytes, allocation->annexes[i].size);
        allocation->shadows[i] = allocation->annexes[i] = (Shadow){0};
    }
}

void memory_release(Allocation *allocation) {
    drop_shadows(allocation);
    if (!allocation_is_on_host(allocation)) {
        alloc_release_large(allocation->storage, allocation->size);
        memory.device_bytes -= allocation->size;
    } else if (allocation->kind < MEMORY_REGISTERED) {
        /* The pages go back but their addresses stay taken, so that a later use faults. */
        madvise(allocation->storage, allocation->size, MADV_DONTNEED);
        mprotect(allocation->storage, allocation->size, PROT_NONE);
    }
    allocation->storage = NULL;
    allocation->is_freed = true;
    if (allocation->kind >= MEMORY_REGISTERED || allocation->kind == MEMORY_ARGUMENTS)
        forget(allocation);
}

Allocation *memory_find(uint64_t address) {
    for (size_t i = 0; i < COUNT_OF(memory.recent); i++)
        if (memory.recent[i] && allocation_holds(memory.recent[i], address, 1))
            return memory.recent[i];
    size_t rank = rank_of(address);
    if (rank == 0 || !allocation_holds(memory.sorted.items[rank - 1], address, 1))
        return NULL;
    Allocation *found = memory.sorted.items[rank - 1];
    memory.recent[memory.recent_next++ % COUNT_OF(memory.recent)] = found;
    return found;
}

static uint64_t reach_of(const Allocation *allocation) {
    if (allocation->kind >= MEMORY_REGISTERED)
        return DEVICE_ALIGNMENT;
    return allocation_is_on_host(allocation) ? HOST_GAP
                                             : gap_around(allocation->kind, allocation->size);
}

Allocation *memory_nearest(uint64_t address) {
    size_t rank = rank_of(address);
    Allocation *before = rank > 0 ? memory.sorted.items[rank - 1] : NULL;
    Allocation *after = rank < memory.sorted.count ? memory.sorted.items[rank] : NULL;
    if (before && address - before->address < before->size + reach_of(before))
        return before;
    return after && after->address - address <= reach_of(after) ? after : NULL;
}

Allocation *const *memory_all(size_t *count) {
    *count = memory.sorted.count;
    return memory.sorted.items;
}

uint64_t memory_next_number(void) {
    return memory.next_number;
}

uint64_t memory_device_bytes_in_use(void) {
    return memory.device_bytes;
}

void *memory_shadow(Allocation *allocation, size_t slot, size_t size) {
    Shadow *shadow = &allocation->shadows[slot];
    if (!shadow->bytes) {
        shadow->size = size;
        shadow->bytes = alloc_required(alloc_large(shadow->size));
    }
    return shadow->bytes;
}

void *memory_annex(Allocation *allocation, size_t slot, size_t size) {
    Shadow *annex = &allocation->annexes[slot];
    if (size > annex->size) {
        size = MAX_OF(size, 2 * annex->size);
        *annex = (Shadow){alloc_required(alloc_grow_large(annex->bytes, annex->size, size)), size};
    }
    return annex->bytes;
}

void memory_poison(void *bytes, size_t size) {
    for (size_t i = 0; i < size / 4; i++)
        memcpy((char *)bytes + 4 * i, &POISON, 4);
    memcpy((char *)bytes + size / 4 * 4, &POISON, size % 4);
}
