/* What a kernel says about itself: its attributes, and how many of its blocks fit. */
#include "vgpu/device/services.h"

static uint64_t most_dynamic_shared(const Function *kernel) {
    uint64_t fixed = MIN_OF(exec_shared_bytes(kernel, 0), (uint64_t)DEVICE_SHARED_PER_BLOCK);
    return MAX_OF(DEVICE_SHARED_PER_BLOCK - fixed, kernel->max_dynamic_shared);
}

cudaError_t serve_kernel_attributes(Device *device, const Request *request) {
    const Function *kernel = module_kernel(device, request->function);
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    struct cudaFuncAttributes attributes = {
        .sharedSizeBytes = exec_shared_bytes(kernel, 0),
        .localSizeBytes = kernel->machine_frame_bytes,
        .maxThreadsPerBlock = (int)exec_most_threads(kernel),
        .numRegs = (int)exec_registers(kernel),
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault + kernel->carveout_from_default,
        .ptxVersion = 75,
        .binaryVersion = 10 * DEVICE_COMPUTE_MAJOR,
        .maxDynamicSharedSizeBytes = (int)most_dynamic_shared(kernel)};
    return serve_answer(device, &attributes, sizeof attributes);
}

cudaError_t serve_kernel_set(Device *device, const Request *request) {
    Function *kernel = module_kernel(device, request->function);
    int value = request->value;
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    if (request->setting == cudaFuncAttributePreferredSharedMemoryCarveout) {
        if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)
            return cudaErrorInvalidValue;
        kernel->carveout_from_default = value - cudaSharedmemCarveoutDefault;
    }
    if (request->setting != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (value < 0 || exec_shared_bytes(kernel, (uint64_t)value) > DEVICE_SHARED_OPT_IN)
        return refuse(
            device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL,
            "the kernel's static shared memory counts too",
            "%d bytes of dynamic shared memory are asked for, but a block can have only %d in all",
            value, DEVICE_SHARED_OPT_IN);
    kernel->max_dynamic_shared = (uint32_t)value;
    return cudaSuccess;
}

/* For blocks of `value` threads, with `size` bytes of dynamic shared memory. */
cudaError_t serve_occupancy(Device *device, const Request *request) {
    const Function *kernel = module_kernel(device, request->function);
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    if (request->value <= 0)
        return cudaErrorInvalidValue;
    if (request->value > DEVICE_BLOCK_THREADS || request->size > most_dynamic_shared(kernel))
        return ANSWER(device, int, 0);
    return ANSWER(device, int,
                  (int)exec_resident_blocks(kernel, (uint64_t)request->value, request->size));
}

/* The most dynamic shared memory with which `size` blocks of `value` threads fit in an SM. Like
 * CUDA's, the answer leaves out what the system reserves for each block. */
cudaError_t serve_shared_for_occupancy(Device *device, const Request *request) {
    const Function *kernel = module_kernel(device, request->function);
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    if (request->value <= 0 || request->value > DEVICE_BLOCK_THREADS || request->size == 0 ||
        request->size > exec_resident_blocks(kernel, (uint64_t)request->value, 0))
        return cudaErrorInvalidValue;
    uint64_t share = DEVICE_SHARED_PER_SM / request->size / DEVICE_SHARED_UNIT * DEVICE_SHARED_UNIT;
    uint64_t left = share - MIN_OF(share, exec_shared_bytes(kernel, 0));
    return ANSWER(device, size_t, MIN_OF(left, most_dynamic_shared(kernel)));
}
