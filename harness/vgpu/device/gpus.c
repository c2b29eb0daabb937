/* Several GPUs. They share one address space, one executor and one queue, and only one works at a
 * time. Each has its own default streams, its own copy of the device code (modules.c), and its own
 * engines in the model. Every pair can be peers. */
#include <stdlib.h>

#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

static bool is_a_gpu(const Device *device, int ordinal) {
    return ordinal >= 0 && (uint32_t)ordinal < device->options.gpus;
}

void gpus_select(Device *device, uint32_t gpu) {
    if (gpu >= device->options.gpus)
        gpu = 0;
    device->gpu = device->executor->memory.gpu = gpu;
    if (gpu > 0 && !device->uses_several_gpus) {
        device->uses_several_gpus = true;
        device_choose_listeners(device);
    }
}

/* The timeline holds one GPU's engines, and the others' are put aside. */
static void use_engines_of(Device *device, uint32_t gpu) {
    if (gpu == device->modelled_gpu)
        return;
    Timeline *timeline = &device->timeline;
    device->gpus[device->modelled_gpu].engines =
        (GpuEngines){timeline->device_free, timeline->upload_free, timeline->download_free};
    const GpuEngines *engines = &device->gpus[gpu].engines;
    timeline->device_free = engines->device_free;
    timeline->upload_free = engines->upload_free;
    timeline->download_free = engines->download_free;
    device->cached = (Cached){0};
    device->modelled_gpu = gpu;
}

void gpus_begin_work(Device *device, uint32_t gpu, uint32_t peers) {
    gpus_select(device, gpu);
    use_engines_of(device, device->gpu);
    peer_checker_begin(device->peer_checker, device->gpu, peers);
}

void gpus_end_work(Device *device) {
    if (peer_checker_take_fault(device->peer_checker) && device->sticky == cudaSuccess)
        device->sticky = cudaErrorIllegalAddress;
}

void gpus_raise_fence(Device *device, uint32_t gpus, const StreamClock *clock) {
    for (uint32_t gpu = 0; gpu < MOST_GPUS; gpu++)
        if (gpus >> gpu & 1)
            stream_clock_join(&device->gpus[gpu].fence, clock);
}

/* The instructions in the longest chain on another GPU that the kernel waits for. All host
 * threads share one clock, so a kernel can seem to wait for another thread's kernel by chance;
 * only those that the same thread launched count. */
static uint64_t chain_before(const VirtualGpu *other, const Task *kernel, uint32_t thread) {
    for (size_t i = other->chains.count; i > 0; i--) {
        const KernelChain *chain = &other->chains.items[i - 1];
        if (chain->thread == thread &&
            chain->position <= stream_clock_at(&kernel->after, chain->stream))
            return chain->instructions;
    }
    return 0;
}

void gpus_extend_chain(Device *device, const Task *kernel, uint32_t thread, uint64_t instructions) {
    if (device_runs_whole_program(device))
        return;
    VirtualGpu *own = &device->gpus[device->gpu];
    uint64_t before = own->chains.count ? ARRAY_LAST(own->chains).instructions : 0;
    for (size_t gpu = 0; gpu < device->options.gpus; gpu++) {
        if (gpu == device->gpu)
            continue;
        uint64_t awaited = chain_before(&device->gpus[gpu], kernel, thread);
        before = MAX_OF(before, awaited);
    }
    KernelChain chain = {kernel->stream, kernel->position, thread, before + instructions};
    ARRAY_PUSH(own->chains, chain);
    device->tally.chain_instructions = MAX_OF(device->tally.chain_instructions, chain.instructions);
}

void gpus_forget_chains(Device *device) {
    for (size_t gpu = 0; gpu < MOST_GPUS; gpu++)
        device->gpus[gpu].chains.count = 0;
}

void gpus_free(Device *device) {
    for (size_t gpu = 0; gpu < MOST_GPUS; gpu++) {
        free(device->gpus[gpu].fence.items);
        free(device->gpus[gpu].chains.items);
    }
}

cudaError_t serve_count_gpus(Device *device, const Request *request) {
    (void)request;
    return ANSWER(device, int, (int)device->options.gpus);
}

/* Whether the GPU `ordinal` could reach the memory of the GPU `value`. */
cudaError_t serve_can_reach_peer(Device *device, const Request *request) {
    if (!is_a_gpu(device, request->value))
        return cudaErrorInvalidDevice;
    return ANSWER(device, int, request->ordinal != request->value);
}

cudaError_t serve_enable_peer(Device *device, const Request *request) {
    uint32_t *peers = &device->gpus[device->gpu].peers;
    if (request->flags != 0)
        return cudaErrorInvalidValue;
    if ((uint32_t)request->ordinal == device->gpu)
        return cudaErrorPeerAccessUnsupported;
    if (*peers >> request->ordinal & 1)
        return cudaErrorPeerAccessAlreadyEnabled;
    *peers |= 1U << request->ordinal;
    return cudaSuccess;
}

cudaError_t serve_disable_peer(Device *device, const Request *request) {
    uint32_t *peers = &device->gpus[device->gpu].peers;
    if (!(*peers >> request->ordinal & 1))
        return cudaErrorPeerAccessNotEnabled;
    *peers &= ~(1U << request->ordinal);
    return cudaSuccess;
}
