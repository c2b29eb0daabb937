/* cudaDeviceSetLimit and cudaDeviceGetLimit. */
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

void device_limits_reset(Device *device) {
    device->executor->stack_limit = 1024;
    device->limits = (Limits){.heap = 8 << 20,
                              .printf = 8448 << 10,
                              .pending_launches = 2048,
                              .fetch_granularity = 64,
                              .persisting_cache = 9600 << 10};
}

static size_t *limit_named(Device *device, int name) {
    switch (name) {
    case cudaLimitStackSize:
        return &device->executor->stack_limit;
    case cudaLimitPrintfFifoSize:
        return &device->limits.printf;
    case cudaLimitMallocHeapSize:
        return &device->limits.heap;
    case cudaLimitDevRuntimePendingLaunchCount:
        return &device->limits.pending_launches;
    case cudaLimitMaxL2FetchGranularity:
        return &device->limits.fetch_granularity;
    case cudaLimitPersistingL2CacheSize:
        return &device->limits.persisting_cache;
    default:
        return NULL;
    }
}

cudaError_t serve_set_limit(Device *device, const Request *request) {
    size_t *limit = limit_named(device, request->setting);
    size_t value = request->size;
    if (!limit)
        return cudaErrorUnsupportedLimit;
    if (request->setting == cudaLimitMallocHeapSize)
        return device_heap_set_limit(device, value);
    if (request->setting == cudaLimitStackSize) {
        if (value > DEVICE_MOST_STACK)
            return refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL,
                          "this limit is for each thread, and not for the whole grid",
                          "a stack of %zu bytes is asked for, and the most is %d", value,
                          DEVICE_MOST_STACK);
        value = round_up(value, 16);
    }
    /* Work that is queued keeps the limits that it was launched under. */
    queue_run_all(device);
    *limit = value;
    return cudaSuccess;
}

cudaError_t serve_get_limit(Device *device, const Request *request) {
    const size_t *limit = limit_named(device, request->setting);
    return limit ? ANSWER(device, size_t, *limit) : cudaErrorUnsupportedLimit;
}
