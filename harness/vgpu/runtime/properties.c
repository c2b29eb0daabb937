/* What the device and its kernels say about themselves, and the limits that a program can set. */
#include "vgpu/runtime/runtime.h"

enum {
    COMPUTE_MAJOR = 9,
    MEMORY_BUS_BITS = 5120,
    MEMORY_CLOCK_KHZ = 2619000,
    CLOCK_KHZ = 1980000,
    COPY_ENGINES = 3,
    LOWEST_PRIORITY = 0,
    HIGHEST_PRIORITY = -5,
};

int device_attribute(enum cudaDeviceAttr attribute, Origin asked) {
    static const struct {
        enum cudaDeviceAttr attribute;
        int value;
    } known[] = {
        {cudaDevAttrMaxThreadsPerBlock, DEVICE_BLOCK_THREADS},
        {cudaDevAttrMaxBlockDimX, DEVICE_BLOCK_THREADS},
        {cudaDevAttrMaxBlockDimY, DEVICE_BLOCK_THREADS},
        {cudaDevAttrMaxBlockDimZ, DEVICE_BLOCK_Z},
        {cudaDevAttrMaxGridDimX, DEVICE_GRID_X},
        {cudaDevAttrMaxGridDimY, DEVICE_GRID_YZ},
        {cudaDevAttrMaxGridDimZ, DEVICE_GRID_YZ},
        {cudaDevAttrMaxSharedMemoryPerBlock, DEVICE_SHARED_PER_BLOCK},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, DEVICE_SHARED_OPT_IN},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, DEVICE_SHARED_PER_SM},
        {cudaDevAttrReservedSharedMemoryPerBlock, DEVICE_SHARED_RESERVED},
        {cudaDevAttrTotalConstantMemory, DEVICE_CONSTANT_BYTES},
        {cudaDevAttrWarpSize, WARP_SIZE},
        {cudaDevAttrMaxPitch, INT32_MAX},
        {cudaDevAttrMaxRegistersPerBlock, DEVICE_REGISTERS_PER_SM},
        {cudaDevAttrMaxRegistersPerMultiprocessor, DEVICE_REGISTERS_PER_SM},
        {cudaDevAttrMultiProcessorCount, DEVICE_SMS},
        {cudaDevAttrMaxThreadsPerMultiProcessor, DEVICE_WARPS_PER_SM * WARP_SIZE},
        {cudaDevAttrMaxBlocksPerMultiprocessor, DEVICE_BLOCKS_PER_SM},
        {cudaDevAttrComputeCapabilityMajor, COMPUTE_MAJOR},
        {cudaDevAttrComputeCapabilityMinor, 0},
        {cudaDevAttrClockRate, CLOCK_KHZ},
        {cudaDevAttrMemoryClockRate, MEMORY_CLOCK_KHZ},
        {cudaDevAttrGlobalMemoryBusWidth, MEMORY_BUS_BITS},
        {cudaDevAttrL2CacheSize, DEVICE_L2_BYTES},
        {cudaDevAttrAsyncEngineCount, COPY_ENGINES},
        {cudaDevAttrGpuOverlap, 1},
        {cudaDevAttrConcurrentKernels, 1},
        {cudaDevAttrCanMapHostMemory, 1},
        {cudaDevAttrUnifiedAddressing, 1},
        {cudaDevAttrManagedMemory, 1},
        {cudaDevAttrConcurrentManagedAccess, 1},
        {cudaDevAttrHostRegisterSupported, 1},
        {cudaDevAttrMemoryPoolsSupported, 1},
        {cudaDevAttrPageableMemoryAccess, 0},
        {cudaDevAttrCooperativeLaunch, 0},
        {cudaDevAttrIntegrated, 0},
        {cudaDevAttrComputeMode, 0},
        {cudaDevAttrKernelExecTimeout, 0},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].attribute == attribute)
            return known[i].value;
    char what[64];
    SET_FIELD(what, "the device attribute numbered %d", (int)attribute);
    report_unsupported(what, asked);
}

static const struct cudaDeviceProp properties = {
    .name = "cuda-labs virtual GPU",
    .totalGlobalMem = DEVICE_MEMORY_BYTES,
    .sharedMemPerBlock = DEVICE_SHARED_PER_BLOCK,
    .sharedMemPerBlockOptin = DEVICE_SHARED_OPT_IN,
    .sharedMemPerMultiprocessor = DEVICE_SHARED_PER_SM,
    .reservedSharedMemPerBlock = DEVICE_SHARED_RESERVED,
    .regsPerBlock = DEVICE_REGISTERS_PER_SM,
    .regsPerMultiprocessor = DEVICE_REGISTERS_PER_SM,
    .warpSize = WARP_SIZE,
    .memPitch = INT32_MAX,
    .maxThreadsPerBlock = DEVICE_BLOCK_THREADS,
    .maxThreadsDim = {DEVICE_BLOCK_THREADS, DEVICE_BLOCK_THREADS, DEVICE_BLOCK_Z},
    .maxGridSize = {DEVICE_GRID_X, DEVICE_GRID_YZ, DEVICE_GRID_YZ},
    .totalConstMem = DEVICE_CONSTANT_BYTES,
    .major = COMPUTE_MAJOR,
    .textureAlignment = DEVICE_PITCH_ALIGNMENT,
    .multiProcessorCount = DEVICE_SMS,
    .maxThreadsPerMultiProcessor = DEVICE_WARPS_PER_SM * WARP_SIZE,
    .maxBlocksPerMultiProcessor = DEVICE_BLOCKS_PER_SM,
    .memoryBusWidth = MEMORY_BUS_BITS,
    .l2CacheSize = DEVICE_L2_BYTES,
    .asyncEngineCount = COPY_ENGINES,
    .concurrentKernels = 1,
    .canMapHostMemory = 1,
    .unifiedAddressing = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .hostRegisterSupported = 1,
    .memoryPoolsSupported = 1,
};

static size_t *limit_named(enum cudaLimit limit) {
    static size_t unused_limit;
    return limit == cudaLimitStackSize                      ? &runtime.stack_limit
           : limit == cudaLimitPrintfFifoSize               ? &runtime.printf_limit
           : limit == cudaLimitMallocHeapSize               ? &runtime.heap_limit
           : limit == cudaLimitDevRuntimePendingLaunchCount ? &runtime.pending_launch_limit
                                                            : &unused_limit;
}

static cudaError_t describe_kernel(struct cudaFuncAttributes *attributes, Function *kernel) {
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    uint64_t shared = exec_shared_bytes(kernel, 0);
    uint64_t spare = DEVICE_SHARED_PER_BLOCK - MIN_OF(shared, (uint64_t)DEVICE_SHARED_PER_BLOCK);
    return API_ANSWER(
        attributes,
        (struct cudaFuncAttributes){
            .sharedSizeBytes = shared,
            .maxThreadsPerBlock =
                kernel->max_threads ? (int)kernel->max_threads : DEVICE_BLOCK_THREADS,
            .numRegs = DEVICE_REGISTERS_PER_THREAD,
            .ptxVersion = 75,
            .binaryVersion = 10 * COMPUTE_MAJOR,
            .maxDynamicSharedSizeBytes = (int)MAX_OF(spare, kernel->max_dynamic_shared)});
}

static cudaError_t set_kernel_attribute(Function *kernel, enum cudaFuncAttribute attribute,
                                        int value) {
    if (!kernel)
        return cudaErrorInvalidDeviceFunction;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    if (value < 0 || exec_shared_bytes(kernel, (uint64_t)value) > DEVICE_SHARED_OPT_IN)
        return cudaErrorInvalidValue;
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
    return API_ANSWER(blocks,
                      fits ? (int)exec_resident_blocks((uint64_t)threads,
                                                       exec_shared_bytes(kernel, dynamic_shared))
                           : 0);
}

static cudaError_t answer_both(int *first, int first_value, int *second, int second_value) {
    if (first)
        *first = first_value;
    if (second)
        *second = second_value;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    API_CALL(NEVER_FAILS, API_ANSWER(count, 1));
}

cudaError_t cudaGetDevice(int *device) {
    return API_ANSWER(device, 0); /* it works even after a kernel's fault */
}

cudaError_t cudaSetDevice(int device) {
    API_CALL(NEVER_FAILS, device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    (void)flags;
    API_CALL(NEVER_FAILS, cudaSuccess);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    API_CALL(NEVER_FAILS, device == 0 ? API_ANSWER(prop, properties) : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    API_CALL(NEVER_FAILS, device == 0 ? API_ANSWER(value, device_attribute(attr, origin_here()))
                                      : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
    API_CALL(NEVER_FAILS,
             answer_both(leastPriority, LOWEST_PRIORITY, greatestPriority, HIGHEST_PRIORITY));
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
    API_CALL(NEVER_FAILS, API_ANSWER(runtimeVersion, CUDART_VERSION));
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    API_CALL(NEVER_FAILS, API_ANSWER(driverVersion, CUDART_VERSION));
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
    API_CALL(NEVER_FAILS, API_ANSWER(total, DEVICE_MEMORY_BYTES) == cudaSuccess
                              ? API_ANSWER(free, DEVICE_MEMORY_BYTES - memory_device_bytes_in_use())
                              : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    API_CALL(NEVER_FAILS, API_ANSWER(limit_named(limit), value));
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit) {
    API_CALL(NEVER_FAILS, API_ANSWER(pValue, *limit_named(limit)));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig) {
    (void)cacheConfig;
    API_CALL(NEVER_FAILS, cudaSuccess);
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
