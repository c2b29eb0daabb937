/* Stream-ordered allocation. A pool is only its settings: every allocation is a new one. */
#include <stdlib.h>

#include "vgpu/device/graphs.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

/* The GPUs' default pools come first. No pointer or small number looks like a handle. */
static const uint64_t FIRST_HANDLE = (uint64_t)0x9001 << 48;

typedef struct {
    bool is_destroyed;
    uint32_t gpu;
    uint64_t attributes[cudaMemPoolAttrUsedMemHigh + 1];
} Pool;

struct Pools {
    ARRAY_OF(Pool *) all; /* by handle */
    uint64_t current[MOST_GPUS];
};

static uint64_t add_pool(Pools *pools, uint32_t gpu) {
    Pool pool = {.gpu = gpu,
                 .attributes = {[cudaMemPoolReuseFollowEventDependencies] = 1,
                                [cudaMemPoolReuseAllowOpportunistic] = 1,
                                [cudaMemPoolReuseAllowInternalDependencies] = 1}};
    ARRAY_PUSH(pools->all, alloc_copy(&pool, sizeof pool));
    return FIRST_HANDLE + pools->all.count - 1;
}

Pools *pools_create(void) {
    Pools *pools = alloc_zeroed(1, sizeof *pools);
    for (uint32_t gpu = 0; gpu < MOST_GPUS; gpu++)
        pools->current[gpu] = add_pool(pools, gpu);
    return pools;
}

void pools_free(Pools *pools) {
    for (size_t i = 0; i < pools->all.count; i++)
        free(pools->all.items[i]);
    free(pools->all.items);
    free(pools);
}

static Pool *find(const Device *device, uint64_t handle) {
    uint64_t index = handle - FIRST_HANDLE;
    if (index >= device->pools->all.count || device->pools->all.items[index]->is_destroyed)
        return NULL;
    return device->pools->all.items[index];
}

static void add_use(Pool *pool, uint64_t bytes) {
    uint64_t *values = pool->attributes;
    uint64_t used = values[cudaMemPoolAttrUsedMemCurrent] + bytes;
    values[cudaMemPoolAttrUsedMemCurrent] = used;
    values[cudaMemPoolAttrReservedMemCurrent] = used;
    values[cudaMemPoolAttrUsedMemHigh] = MAX_OF(values[cudaMemPoolAttrUsedMemHigh], used);
    values[cudaMemPoolAttrReservedMemHigh] = MAX_OF(values[cudaMemPoolAttrReservedMemHigh], used);
}

static cudaError_t capture_allocation(Device *device, Stream *stream, uint64_t size, uint32_t gpu) {
    if (size == 0)
        return ANSWER(device, uint64_t, 0);
    NodeAction action;
    cudaError_t status = graph_memory_allocation(device, size, gpu, &action);
    if (status == cudaSuccess)
        capture_action(device, stream, action);
    return status;
}

static cudaError_t capture_free(Device *device, Stream *stream, uint64_t address) {
    NodeAction action;
    cudaError_t status = graph_memory_release(device, address, &action);
    if (status == cudaSuccess)
        capture_action(device, stream, action);
    return status;
}

/* With no handle, it is from the current pool of the stream's GPU. */
cudaError_t serve_allocate_in_stream(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    Pool *pool =
        find(device, request->handle ? request->handle : device->pools->current[stream->gpu]);
    if (!pool)
        return cudaErrorInvalidValue;
    if (stream->capture)
        return capture_allocation(device, stream, request->size, pool->gpu);
    Allocation *made = NULL;
    cudaError_t status = allocation_serve(device, MEMORY_DEVICE, request->size, &made);
    if (made) {
        made->pool = pool;
        made->gpu = pool->gpu;
        add_use(pool, made->size);
    }
    return status;
}

cudaError_t serve_free_in_stream(Device *device, const Request *request) {
    Stream *stream = stream_find(device, request->stream);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if (!request->address)
        return cudaSuccess;
    if (stream->capture)
        return capture_free(device, stream, request->address);
    Allocation *allocation = NULL;
    cudaError_t status = allocation_releasable(device, request->address, false, &allocation);
    if (status != cudaSuccess)
        return status;
    /* Only this call lowers the count. After a plain cudaFree, an H100's pool still has it in use.
     */
    if (allocation->pool)
        add_use(allocation->pool, 0 - allocation->size);
    allocation->pool = NULL;
    if (allocation->is_of_graph)
        graph_memory_note_free(device, request->address);
    stream_enqueue(device, stream, (Work){WORK_FREE, .address = request->address});
    return cudaSuccess;
}

cudaError_t serve_pool_create(Device *device, const Request *request) {
    if (request->side.type != cudaMemLocationTypeDevice)
        report_unsupported(&device->report, "a pool of host or managed memory",
                           device->call.origin);
    return ANSWER(device, uint64_t, add_pool(device->pools, (uint32_t)request->ordinal));
}

cudaError_t serve_pool_destroy(Device *device, const Request *request) {
    Pool *pool = find(device, request->handle);
    if (!pool || request->handle < FIRST_HANDLE + MOST_GPUS)
        return cudaErrorInvalidValue;
    pool->is_destroyed = true;
    if (device->pools->current[pool->gpu] == request->handle)
        device->pools->current[pool->gpu] = FIRST_HANDLE + pool->gpu;
    return cudaSuccess;
}

cudaError_t serve_pool_default(Device *device, const Request *request) {
    return ANSWER(device, uint64_t, FIRST_HANDLE + (uint32_t)request->ordinal);
}

cudaError_t serve_pool_current(Device *device, const Request *request) {
    return ANSWER(device, uint64_t, device->pools->current[request->ordinal]);
}

cudaError_t serve_pool_choose(Device *device, const Request *request) {
    const Pool *pool = find(device, request->handle);
    if (!pool || pool->gpu != (uint32_t)request->ordinal)
        return cudaErrorInvalidValue;
    device->pools->current[pool->gpu] = request->handle;
    return cudaSuccess;
}

cudaError_t serve_pool_trim(Device *device, const Request *request) {
    return find(device, request->handle) ? cudaSuccess : cudaErrorInvalidValue;
}

static uint64_t *attribute_named(const Device *device, const Request *request) {
    Pool *pool = find(device, request->handle);
    if (!pool || request->setting <= 0 || (size_t)request->setting >= COUNT_OF(pool->attributes))
        return NULL;
    return &pool->attributes[request->setting];
}

/* The new value is the request's `size`. */
cudaError_t serve_pool_set(Device *device, const Request *request) {
    uint64_t *attribute = attribute_named(device, request);
    if (!attribute)
        return cudaErrorInvalidValue;
    *attribute = request->size;
    return cudaSuccess;
}

cudaError_t serve_pool_get(Device *device, const Request *request) {
    const uint64_t *attribute = attribute_named(device, request);
    return attribute ? ANSWER(device, uint64_t, *attribute) : cudaErrorInvalidValue;
}
