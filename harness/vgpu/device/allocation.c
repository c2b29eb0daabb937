/* The API's ways to get and release memory. */
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

static const char MATCHING_FREE_HELP[] =
    "release each allocation once, with the matching call: `cudaFree` for `cudaMalloc`, "
    "`cudaFreeHost` for `cudaMallocHost`, `free` for `malloc`";

Allocation *allocation_reserve(Device *device, MemoryKind kind, uint64_t size) {
    Memory *memory = &device->executor->memory;
    if (kind < MEMORY_PINNED)
        return memory_allocate(memory, kind, size);
    ArenaBlock block = arena_allocate(device, size, true);
    return block.address ? memory_adopt(memory, kind, block.address, size, block.storage) : NULL;
}

Allocation *allocation_make(Device *device, MemoryKind kind, uint64_t size, Origin origin) {
    Allocation *allocation = allocation_reserve(device, kind, size);
    if (!allocation)
        return NULL;
    allocation->made = origin;
    /* Nobody judges an unchecked run, and filling memory takes time. */
    if (device->options.mode != RUN_UNCHECKED && kind != MEMORY_MANAGED)
        memory_poison(allocation->storage, size);
    return allocation;
}

void allocation_free(Device *device, Allocation *allocation, Origin origin) {
    allocation->freed = origin;
    if (allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_MANAGED)
        arena_release(device, allocation->storage);
    else if (allocation->kind == MEMORY_REGISTERED)
        mirrors_drop(device, allocation);
    memory_release(&device->executor->memory, allocation);
}

Allocation *allocation_overlapping(const Device *device, uint64_t address, uint64_t size,
                                   MemoryKind ignored) {
    const Memory *memory = &device->executor->memory;
    for (size_t i = memory->sorted.count; i > 0; i--) {
        Allocation *other = memory->sorted.items[i - 1];
        bool overlaps = other->address < address + size && address < other->address + other->size;
        if (overlaps && other->kind != ignored)
            return other;
    }
    return NULL;
}

void allocation_free_all(Device *device) {
    Origin origin = device->call.origin;
    size_t count = device->executor->memory.sorted.count;
    Allocation *const *all = device->executor->memory.sorted.items;
    /* Backwards, since releasing one may take it off the list. */
    for (size_t i = count; i > 0; i--) {
        Allocation *allocation = all[i - 1];
        /* The GPUs share one heap, which a reset of any of them empties. */
        bool is_own = allocation->gpu == device->gpu || allocation->kind == MEMORY_HEAP;
        if (is_own && !allocation->is_freed && !allocation->is_static &&
            allocation->kind != MEMORY_PAGEABLE)
            allocation_free(device, allocation, origin);
    }
}

static double cost_of(MemoryKind kind, uint64_t size) {
    double per_byte = 0;
    if (kind == MEMORY_PINNED)
        per_byte = profile.pinning_per_byte;
    else if (kind == MEMORY_REGISTERED)
        per_byte = profile.registering_per_byte;
    return profile.device_allocation + per_byte * (double)size;
}

void allocation_charge(Device *device, const Allocation *allocation) {
    double seconds = cost_of(allocation->kind, allocation->size);
    device->timeline.host += seconds;
    bottleneck_note_allocation(&device->ledger, allocation->made, seconds);
}

/* Notes a line that allocates again what it has just freed, as a loop with cudaMalloc in it
 * does. */
static void note_reallocation(Device *device, const Allocation *allocation) {
    for (size_t i = 0; i < COUNT_OF(device->recently_freed); i++) {
        if (origins_equal(&device->recently_freed[i], &allocation->made)) {
            overhead_note(&device->overheads, OVERHEAD_ALLOCATIONS, allocation->made,
                          2 * cost_of(allocation->kind, allocation->size));
            return;
        }
    }
}

cudaError_t allocation_serve(Device *device, MemoryKind kind, uint64_t size, Allocation **made) {
    *made = NULL;
    ANSWER(device, uint64_t, 0);
    if (size == 0)
        return cudaSuccess;
    Allocation *allocation = allocation_make(device, kind, size, device->call.origin);
    bool fits_hardware = size <= DEVICE_MEMORY_BYTES - device->executor->memory.device_bytes;
    if (!allocation && fits_hardware)
        report_too_large(&device->report, "this much memory", device->call.origin);
    if (!allocation)
        return cudaErrorMemoryAllocation;
    note_reallocation(device, allocation);
    allocation_charge(device, allocation);
    *made = allocation;
    return ANSWER(device, uint64_t, allocation->address);
}

cudaError_t serve_allocate(Device *device, const Request *request) {
    Allocation *made = NULL;
    return allocation_serve(device, MEMORY_DEVICE, request->size, &made);
}

cudaError_t serve_allocate_pinned(Device *device, const Request *request) {
    Allocation *made = NULL;
    cudaError_t status = allocation_serve(device, MEMORY_PINNED, request->size, &made);
    if (made)
        made->flags = request->flags;
    return status;
}

cudaError_t serve_allocate_managed(Device *device, const Request *request) {
    if (request->flags != cudaMemAttachGlobal && request->flags != cudaMemAttachHost)
        return cudaErrorInvalidValue;
    Allocation *made = NULL;
    return allocation_serve(device, MEMORY_MANAGED, request->size, &made);
}

cudaError_t serve_allocate_rows(Device *device, const Request *request) {
    struct cudaExtent extent = request->extent;
    size_t pitch = round_up(extent.width, DEVICE_PITCH_ALIGNMENT);
    size_t size = 0;
    if (pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        return cudaErrorMemoryAllocation;
    struct cudaPitchedPtr volume = {NULL, size ? pitch : 0, extent.width, extent.height};
    Allocation *made = NULL;
    cudaError_t status = allocation_serve(device, MEMORY_DEVICE, size, &made);
    if (made) {
        made->pitch = pitch;
        volume.ptr = address_as_pointer(made->address);
    }
    serve_answer(device, &volume, sizeof volume);
    return status;
}

/* Says what was given to be freed, or returns null if it may be. */
static const char *why_not_releasable(const Allocation *allocation, uint64_t address,
                                      bool wants_pinned) {
    if (!allocation || allocation->kind >= MEMORY_REGISTERED)
        return "a pointer that CUDA did not allocate";
    if (allocation->is_freed)
        return "memory that is already freed";
    if (allocation->address != address)
        return "a pointer into the middle of an allocation";
    if (allocation->is_static)
        return "a variable";
    if (allocation->kind == MEMORY_HEAP)
        return "memory that a kernel allocated";
    if ((allocation->kind == MEMORY_PINNED) != wants_pinned)
        return wants_pinned ? "device memory" : "pinned host memory";
    return NULL;
}

cudaError_t allocation_releasable(Device *device, uint64_t address, bool wants_pinned,
                                  Allocation **found) {
    Allocation *allocation = device_find(device, address);
    const char *problem = why_not_releasable(allocation, address, wants_pinned);
    *found = allocation;
    if (!problem)
        return cudaSuccess;
    bool was_freed_by_reset = allocation && allocation->is_freed &&
                              allocation->freed.host_frames[0] &&
                              origins_equal(&allocation->freed, &device->last_reset);
    if (was_freed_by_reset)
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_FREE, allocation,
                      "free it before the reset, or leave the reset out. A destructor runs at the "
                      "end of its scope, which may be after the reset",
                      "`%s` is given memory that `cudaDeviceReset` has already destroyed",
                      device->call.name);
    if (allocation)
        allocation->is_given_up = true;
    return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_FREE, allocation,
                  MATCHING_FREE_HELP, "`%s` is given %s", device->call.name, problem);
}

/* Like cudart's, this waits for the device first. */
cudaError_t serve_free(Device *device, const Request *request) {
    if (!request->address)
        return cudaSuccess;
    Allocation *allocation = NULL;
    cudaError_t status = allocation_releasable(
        device, request->address, request->operation == REQUEST_FREE_PINNED, &allocation);
    if (status != cudaSuccess)
        return status;
    /* Any GPU may be using memory that the host can reach, or that a peer can. */
    bool is_shared = allocation_is_on_host(allocation);
    for (size_t gpu = 0; gpu < MOST_GPUS; gpu++)
        is_shared |= device->gpus[gpu].peers >> allocation->gpu & 1;
    status = is_shared ? host_wait_for_device(device) : host_wait_for_gpu(device, allocation->gpu);
    if (allocation->is_of_graph)
        graph_memory_note_free(device, allocation->address);
    if (status == cudaSuccess && !allocation->is_freed) {
        allocation_charge(device, allocation);
        size_t slot = device->frees % COUNT_OF(device->recently_freed);
        device->recently_freed[slot] = allocation->made;
        device->frees++;
        allocation_free(device, allocation, device->call.origin);
    }
    return status;
}

/* Host code is about to give this to `free` or `delete`. It does so only on success. */
cudaError_t serve_host_free(Device *device, const Request *request) {
    Allocation *allocation = device_find(device, request->address);
    if (!allocation || allocation->kind >= MEMORY_REGISTERED)
        return cudaSuccess;
    allocation->is_given_up = true;
    Finding *finding =
        report_begin(&device->report, FINDING_INVALID_FREE, device->call.origin, allocation->made);
    if (finding) {
        SET_FIELD(finding->message, "`%s` is given memory that CUDA allocated", device->call.name);
        SET_FIELD(finding->other.label, "allocated here");
        SET_FIELD(finding->note, "with a real GPU, this crashes or corrupts the host's heap");
        SET_FIELD(finding->help, "%s", MATCHING_FREE_HELP);
        report_send(&device->report, finding);
    }
    return cudaErrorInvalidValue;
}

static enum cudaMemoryType type_at(const Device *device, uint64_t address) {
    const Allocation *allocation = device_find(device, address);
    if (!allocation || allocation->is_freed || allocation->kind == MEMORY_PAGEABLE)
        return cudaMemoryTypeUnregistered;
    if (allocation->kind == MEMORY_MANAGED)
        return cudaMemoryTypeManaged;
    return allocation_is_on_host(allocation) ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
}

cudaError_t serve_pointer_attributes(Device *device, const Request *request) {
    struct cudaPointerAttributes attributes = {.type = type_at(device, request->address)};
    attributes.device = cudaInvalidDeviceId;
    if (attributes.type != cudaMemoryTypeUnregistered) {
        attributes.device = (int)device_find(device, request->address)->gpu;
        attributes.devicePointer = address_as_pointer(request->address);
    }
    if (attributes.type != cudaMemoryTypeDevice)
        attributes.hostPointer = address_as_pointer(request->address);
    return serve_answer(device, &attributes, sizeof attributes);
}

cudaError_t serve_device_pointer(Device *device, const Request *request) {
    if (type_at(device, request->address) != cudaMemoryTypeHost)
        return cudaErrorInvalidValue;
    return ANSWER(device, uint64_t, request->address);
}

cudaError_t serve_host_flags(Device *device, const Request *request) {
    if (type_at(device, request->address) != cudaMemoryTypeHost)
        return cudaErrorInvalidValue;
    return ANSWER(device, unsigned,
                  device_find(device, request->address)->flags | cudaHostAllocMapped);
}
