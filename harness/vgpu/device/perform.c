/* Carries out one piece of work, when its turn has come. */
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

/* A callback is told of a fault, and a plain host function is left out after one. */
static void call_host_function(Device *device, const HostFunctionWork *call) {
    printf_flush(device);
    if (!call->is_callback && device->sticky != cudaSuccess)
        return;
    mirrors_store(device);
    link_call(device, (Order){.function = call->function,
                              .address = call->data,
                              .is_callback = call->is_callback,
                              .stream = call->stream,
                              .status = (int32_t)device->sticky});
}

static void free_when_due(Device *device, uint64_t address) {
    Allocation *allocation = device_find(device, address);
    if (!allocation || allocation->is_freed || allocation->kind >= MEMORY_REGISTERED)
        return;
    if (allocation->is_of_graph && graph_memory_is_wanted_again(device, address))
        return;
    allocation_free(device, allocation, *queue_running_origin(device));
}

static double perform_by_kind(Device *device, const Work *work, double ready) {
    switch (work->kind) {
    case WORK_LAUNCH:
        return launch_perform(device, &work->launch, ready);
    case WORK_COPY:
        return copy_perform(device, &work->copy, ready);
    case WORK_PREFETCH:
        return prefetch_perform(device, &work->prefetch, ready);
    case WORK_HOST_FUNCTION:
        call_host_function(device, &work->host_function);
        return ready + profile.wait_call;
    case WORK_BLAS:
        return blas_perform(device, &work->library, ready);
    case WORK_RANDOM:
        return random_perform(device, &work->library, ready);
    case WORK_ALLOCATE:
        graph_memory_perform(device, work->address);
        break;
    case WORK_FREE:
        free_when_due(device, work->address);
        break;
    case WORK_EVENT:
        break;
    }
    return ready;
}

double work_perform(Device *device, const Work *work, double ready) {
    bool computes = work->kind == WORK_LAUNCH || work->kind == WORK_BLAS;
    if (!device->options.is_blind || !computes)
        return perform_by_kind(device, work, ready);
    mirrors_load(device);
    tokens_reveal(&device->tokens, &device->executor->memory);
    double end = perform_by_kind(device, work, ready);
    tokens_conceal(&device->tokens);
    return end;
}
