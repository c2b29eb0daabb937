/* What a kernel says about itself: its attributes, and how many of its blocks fit. */
#include "vgpu/runtime/runtime.h"

static cudaError_t describe_kernel(struct cudaFuncAttributes *attributes, Function *kernel) {
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    uint64_t shared = exec_shared_bytes(kernel, 0);
    uint64_t spare = DEVICE_SHARED_PER_BLOCK - MIN_OF(shared, (uint64_t)DEVICE_SHARED_PER_BLOCK);
    return API_ANSWER(attributes, (struct cudaFuncAttributes){
                                      .sharedSizeBytes = shared,
                                      .localSizeBytes = kernel->machine_frame_bytes,
                                      .maxThreadsPerBlock = (int)exec_most_threads(kernel),
                                      .numRegs = (int)exec_registers(kernel),
                                      .preferredShmemCarveout = -1,
                                      .ptxVersion = 75,
                                      .binaryVersion = 10 * DEVICE_COMPUTE_MAJOR,
                                      .maxDynamicSharedSizeBytes =
                                          (int)MAX_OF(spare, kernel->max_dynamic_shared)});
}

static cudaError_t set_kernel_attribute(Function *kernel, enum cudaFuncAttribute attribute,
                                        int value) {
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (value < 0 || exec_shared_bytes(kernel, (uint64_t)value) > DEVICE_SHARED_OPT_IN)
        return api_refuse(cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL,
                          "the kernel's static shared memory counts too",
                          "%d bytes of dynamic shared memory are asked for, and with the static a "
                          "block can have %d",
                          value, DEVICE_SHARED_OPT_IN);
    kernel->max_dynamic_shared = (uint32_t)value;
    return cudaSuccess;
}

static cudaError_t occupancy(int *blocks, Function *kernel, int threads, size_t dynamic_shared) {
    struct cudaFuncAttributes limits;
    cudaError_t status = describe_kernel(&limits, kernel);
    if (status != cudaSuccess || threads <= 0)
        return status != cudaSuccess ? status : cudaErrorInvalidValue;
    bool fits = threads <= DEVICE_BLOCK_THREADS &&
                dynamic_shared <= (size_t)limits.maxDynamicSharedSizeBytes;
    return API_ANSWER(
        blocks, fits ? (int)exec_resident_blocks(kernel, (uint64_t)threads, dynamic_shared) : 0);
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig) {
    (void)cacheConfig;
    API_CALL(NEVER_FAILS, module_kernel(func) ? cudaSuccess : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func) {
    API_CALL(NEVER_FAILS, describe_kernel(attr, module_kernel(func)));
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
    API_CALL(NEVER_FAILS, set_kernel_attribute(module_kernel(func), attr, value));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize) {
    API_CALL(NEVER_FAILS, occupancy(numBlocks, module_kernel(func), blockSize, dynamicSMemSize));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags) {
    (void)flags;
    API_CALL(NEVER_FAILS, occupancy(numBlocks, module_kernel(func), blockSize, dynamicSMemSize));
}
