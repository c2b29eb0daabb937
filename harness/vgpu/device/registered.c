/* cudaHostRegister. The memory stays in the program's process, where kernels cannot reach it, so
 * they use a mirror of it. The program is stopped while queued work runs, so it is enough to load
 * the mirrors before the first kernel and to store what changed before the program goes on. Copies
 * use the program's memory itself. An array that lies in the arena needs no mirror. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

typedef struct {
    uint64_t address, size;
    uint8_t *storage;
    uint8_t *loaded; /* as it was, to tell what kernels have changed */
} Mirror;

struct Mirrors {
    ARRAY_OF(Mirror) all;
    bool are_loaded;
};

Mirrors *mirrors_create(void) {
    return alloc_zeroed(1, sizeof(Mirrors));
}

static void free_mirror(const Mirror *mirror) {
    alloc_release_large(mirror->storage, mirror->size);
    alloc_release_large(mirror->loaded, mirror->size);
}

void mirrors_free(Mirrors *mirrors) {
    for (size_t i = 0; i < mirrors->all.count; i++)
        free_mirror(&mirrors->all.items[i]);
    free(mirrors->all.items);
    free(mirrors);
}

static Mirror *mirror_of(const Device *device, const Allocation *allocation) {
    for (size_t i = 0; i < device->mirrors->all.count; i++)
        if (device->mirrors->all.items[i].storage == allocation->storage)
            return &device->mirrors->all.items[i];
    return NULL;
}

bool mirrors_is_remote(const Device *device, const Allocation *allocation) {
    return !allocation || (allocation->kind == MEMORY_REGISTERED && mirror_of(device, allocation));
}

/* The rows are lenient, since hardware lets a program free memory that is still registered. */
static HostRows range_of(const Mirror *mirror, uint64_t start, uint64_t end) {
    return (HostRows){.address = mirror->address + start,
                      .own = mirror->storage + start,
                      .width = end - start,
                      .count = 1,
                      .is_lenient = true};
}

void mirrors_load(Device *device) {
    Mirrors *mirrors = device->mirrors;
    for (size_t i = 0; !mirrors->are_loaded && i < mirrors->all.count; i++) {
        const Mirror *mirror = &mirrors->all.items[i];
        link_read(device, range_of(mirror, 0, mirror->size));
        memcpy(mirror->loaded, mirror->storage, mirror->size);
    }
    mirrors->are_loaded = true;
}

/* Writes back everything from the first changed byte to the last. That loses no write of the
 * host, since a thread that uses registered memory meanwhile waits in its hook. */
static void store_changes(Device *device, const Mirror *mirror) {
    if (memcmp(mirror->storage, mirror->loaded, mirror->size) == 0)
        return;
    uint64_t start = 0;
    uint64_t end = mirror->size;
    while (mirror->storage[start] == mirror->loaded[start])
        start++;
    while (mirror->storage[end - 1] == mirror->loaded[end - 1])
        end--;
    link_write(device, range_of(mirror, start, end));
}

void mirrors_store(Device *device) {
    Mirrors *mirrors = device->mirrors;
    for (size_t i = 0; mirrors->are_loaded && i < mirrors->all.count; i++)
        store_changes(device, &mirrors->all.items[i]);
    mirrors->are_loaded = false;
}

void mirrors_drop(Device *device, const Allocation *allocation) {
    Mirror *mirror = mirror_of(device, allocation);
    if (!mirror)
        return;
    free_mirror(mirror);
    *mirror = device->mirrors->all.items[--device->mirrors->all.count];
}

/* Null if there is no room. */
static uint8_t *storage_for(Device *device, uint64_t address, uint64_t size) {
    for (size_t i = 0; i < device->caller_arrays.count; i++) {
        const ArenaBlock *array = &device->caller_arrays.items[i];
        uint64_t offset = address - array->address;
        if (offset < array->size && size <= array->size - offset)
            return array->storage + offset;
    }
    Mirror mirror = {address, size, alloc_large(size), alloc_large(size)};
    if (!mirror.storage || !mirror.loaded) {
        free_mirror(&mirror);
        return NULL;
    }
    ARRAY_PUSH(device->mirrors->all, mirror);
    return mirror.storage;
}

/* A part's pageable array is known already, and keeps its name. */
cudaError_t serve_register(Device *device, const Request *request) {
    if (!link_is_host_range(request->address, request->size))
        return cudaErrorInvalidValue;
    const Allocation *taken =
        allocation_overlapping(device, request->address, request->size, MEMORY_PAGEABLE);
    if (taken && taken->kind == MEMORY_REGISTERED)
        return cudaErrorHostMemoryAlreadyRegistered;
    if (taken)
        return cudaErrorInvalidValue;
    Allocation *known = device_find(device, request->address);
    uint8_t *storage = storage_for(device, request->address, request->size);
    if (!storage)
        return cudaErrorMemoryAllocation;

    Memory *memory = &device->executor->memory;
    Allocation named = known ? *known : (Allocation){0};
    if (known)
        memory_release(memory, known);
    Allocation *allocation =
        memory_adopt(memory, MEMORY_REGISTERED, request->address, request->size, storage);
    allocation->made = device->call.origin;
    if (named.address == allocation->address) {
        SET_FIELD(allocation->name, "%s", named.name);
        allocation->element_size = named.element_size;
    }
    allocation_charge(device, allocation);
    return cudaSuccess;
}

cudaError_t serve_unregister(Device *device, const Request *request) {
    Allocation *allocation = device_find(device, request->address);
    if (!allocation || allocation->kind != MEMORY_REGISTERED)
        return cudaErrorHostMemoryNotRegistered;
    cudaError_t status = host_wait_for_device(device);
    allocation_charge(device, allocation);
    allocation_free(device, allocation, device->call.origin);
    return status;
}
