/* What the device says about itself: its attributes, its properties and its flags. */
#include "vgpu/device/services.h"

enum {
    MEMORY_BUS_BITS = 5120,
    MEMORY_CLOCK_KHZ = 2619000,
    CLOCK_KHZ = 1980000,
    COPY_ENGINES = 3,
    PERSISTING_L2_BYTES = 32000 << 10,
};

int device_attribute(Device *device, enum cudaDeviceAttr attribute, Origin asked) {
    static const struct {
        int attribute, value;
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
        {cudaDevAttrComputeCapabilityMajor, DEVICE_COMPUTE_MAJOR},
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
        {cudaDevAttrCooperativeLaunch, 1},
        {cudaDevAttrIntegrated, 0},
        {cudaDevAttrComputeMode, 0},
        {cudaDevAttrKernelExecTimeout, 0},
        {cudaDevAttrEccEnabled, 1},
        {cudaDevAttrTccDriver, 0},
        {cudaDevAttrPciBusId, 0},
        {cudaDevAttrPciDeviceId, 0},
        {cudaDevAttrPciDomainId, 0},
        {cudaDevAttrIsMultiGpuBoard, 0},
        {cudaDevAttrStreamPrioritiesSupported, 1},
        {cudaDevAttrGlobalL1CacheSupported, 1},
        {cudaDevAttrLocalL1CacheSupported, 1},
        {cudaDevAttrComputePreemptionSupported, 1},
        {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
        {cudaDevAttrHostNativeAtomicSupported, 0},
        {cudaDevAttrDirectManagedMemAccessFromHost, 0},
        {cudaDevAttrPageableMemoryAccessUsesHostPageTables, 0},
        {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
        {cudaDevAttrMaxPersistingL2CacheSize, PERSISTING_L2_BYTES},
        {cudaDevAttrTextureAlignment, DEVICE_PITCH_ALIGNMENT},
#include "vgpu/device/attributes.inc"
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].attribute == (int)attribute)
            return known[i].value;
    char what[64];
    SET_FIELD(what, "the device attribute numbered %d", (int)attribute);
    report_unsupported(&device->report, what, asked);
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
    .major = DEVICE_COMPUTE_MAJOR,
    .textureAlignment = DEVICE_PITCH_ALIGNMENT,
    .multiProcessorCount = DEVICE_SMS,
    .maxThreadsPerMultiProcessor = DEVICE_WARPS_PER_SM * WARP_SIZE,
    .maxBlocksPerMultiProcessor = DEVICE_BLOCKS_PER_SM,
    .memoryBusWidth = MEMORY_BUS_BITS,
#if CUDART_VERSION < 13000
    .clockRate = CLOCK_KHZ,
    .memoryClockRate = MEMORY_CLOCK_KHZ,
    .deviceOverlap = 1,
    .singleToDoublePrecisionPerfRatio = 2,
#endif
    .l2CacheSize = DEVICE_L2_BYTES,
    .asyncEngineCount = COPY_ENGINES,
    .concurrentKernels = 1,
    .canMapHostMemory = 1,
    .unifiedAddressing = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .hostRegisterSupported = 1,
    .memoryPoolsSupported = 1,
    .cooperativeLaunch = 1,
    .ECCEnabled = 1,
    .streamPrioritiesSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .computePreemptionSupported = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .persistingL2CacheMaxSize = PERSISTING_L2_BYTES,
    .accessPolicyMaxWindowSize = 1 << 27,
    .texturePitchAlignment = 32,
    .surfaceAlignment = DEVICE_PITCH_ALIGNMENT,
    .maxTexture1D = 1 << 17,
    .maxTexture2D = {1 << 17, 1 << 16},
    .maxTexture3D = {1 << 14, 1 << 14, 1 << 14},
    .maxTexture1DLayered = {1 << 15, 1 << 11},
    .maxTexture2DLayered = {1 << 15, 1 << 15, 1 << 11},
};

cudaError_t serve_properties(Device *device, const Request *request) {
    struct cudaDeviceProp own = properties;
    own.pciBusID = own.multiGpuBoardGroupID = request->ordinal;
    own.uuid.bytes[sizeof own.uuid.bytes - 1] = (char)request->ordinal;
    return serve_answer(device, &own, sizeof own);
}

cudaError_t serve_attribute(Device *device, const Request *request) {
    enum cudaDeviceAttr attribute = (enum cudaDeviceAttr)request->setting;
    if (request->setting <= 0)
        return cudaErrorInvalidValue;
    if (attribute == cudaDevAttrPciBusId || attribute == cudaDevAttrMultiGpuBoardGroupID)
        return ANSWER(device, int, request->ordinal);
    return ANSWER(device, int, device_attribute(device, attribute, device->call.origin));
}

cudaError_t serve_priority_range(Device *device, const Request *request) {
    (void)request;
    return ANSWER(device, AnswerPriorities, {0, DEVICE_HIGHEST_PRIORITY});
}

cudaError_t serve_memory_info(Device *device, const Request *request) {
    (void)request;
    const Memory *memory = &device->executor->memory;
    size_t unused = DEVICE_MEMORY_BYTES - memory->device_bytes;
    for (size_t i = 0; device->uses_several_gpus && i < memory->sorted.count; i++) {
        const Allocation *other = memory->sorted.items[i];
        if (other->gpu != device->gpu && !other->is_freed && !allocation_is_on_host(other))
            unused += other->size;
    }
    return ANSWER(device, AnswerMemory, {unused, DEVICE_MEMORY_BYTES});
}

cudaError_t serve_set_flags(Device *device, const Request *request) {
    device->gpus[device->gpu].flags = request->flags;
    return cudaSuccess;
}

cudaError_t serve_get_flags(Device *device, const Request *request) {
    (void)request;
    return ANSWER(device, unsigned, device->gpus[device->gpu].flags | cudaDeviceMapHost);
}

cudaError_t serve_set_cache_config(Device *device, const Request *request) {
    device->gpus[device->gpu].cache_preference = request->value;
    return cudaSuccess;
}

cudaError_t serve_get_cache_config(Device *device, const Request *request) {
    (void)request;
    return ANSWER(device, int, device->gpus[device->gpu].cache_preference);
}
