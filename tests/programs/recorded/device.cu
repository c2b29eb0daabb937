// What the runtime says of the device, of kernels and of occupancy.
// finds: refused-call
#include "show.cuh"

__global__ void plain(int *out) {
    out[threadIdx.x] = 1;
}

__global__ void tiled(int *out) {
    __shared__ int tile[5000];
    tile[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void __launch_bounds__(192) bounded(int *out) {
    out[threadIdx.x] = 2;
}

static void occupancy(const char *name, void (*kernel)(int *)) {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, kernel);
    printf("%s: %zu shared, %d more, %d threads\n", name, attributes.sharedSizeBytes,
           attributes.maxDynamicSharedSizeBytes, attributes.maxThreadsPerBlock);
    for (size_t shared : {0, 1, 6273, 7000, 20000, 49152, 49153, 100000, 300000}) {
        printf("  %6zu bytes:", shared);
        for (int threads : {0, 1, 32, 33, 65, 96, 160, 192, 256, 672, 700, 1024, 1025}) {
            int blocks = -1;
            cudaError_t status =
                cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
            printf(status ? " e%d" : " %d", status ? status : blocks);
        }
        int grid = -1, block = -1;
        cudaError_t status = cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel, shared);
        printf("; best %d x %d (%d)\n", grid, block, status);
    }
    cudaGetLastError();
}

static int attribute(cudaDeviceAttr which) {
    int value = -1;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

static size_t limit(cudaLimit which) {
    size_t value = 0;
    cudaDeviceGetLimit(&value, which);
    return value;
}

int main() {
    cudaDeviceProp p;
    CALL(cudaGetDeviceProperties(&p, 0));
    SHOW(p.major);
    SHOW(p.minor);
    SHOW(p.multiProcessorCount);
    SHOW(p.warpSize);
    SHOW(p.maxThreadsPerBlock);
    SHOW(p.maxThreadsDim[1]);
    SHOW(p.maxThreadsDim[2]);
    SHOW(p.maxGridSize[0]);
    SHOW(p.maxGridSize[2]);
    SHOW(p.maxThreadsPerMultiProcessor);
    SHOW(p.maxBlocksPerMultiProcessor);
    SHOW(p.sharedMemPerBlock);
    SHOW(p.sharedMemPerBlockOptin);
    SHOW(p.sharedMemPerMultiprocessor);
    SHOW(p.reservedSharedMemPerBlock);
    SHOW(p.regsPerBlock);
    SHOW(p.regsPerMultiprocessor);
    SHOW(p.totalConstMem);
    SHOW(p.l2CacheSize);
    SHOW(p.memoryBusWidth);
    SHOW(p.memPitch);
    SHOW(p.concurrentKernels);
    SHOW(p.unifiedAddressing);
    SHOW(p.managedMemory);
    SHOW(p.canMapHostMemory);
    SHOW(attribute(cudaDevAttrMultiProcessorCount));
    SHOW(attribute(cudaDevAttrMaxThreadsPerBlock));
    SHOW(attribute(cudaDevAttrMaxBlockDimX));
    SHOW(attribute(cudaDevAttrMaxGridDimX));
    SHOW(attribute(cudaDevAttrMaxGridDimY));
    SHOW(attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
    SHOW(attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
    SHOW(attribute(cudaDevAttrMaxSharedMemoryPerBlock));
    SHOW(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    SHOW(attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor));
    SHOW(attribute(cudaDevAttrMaxRegistersPerBlock));
    SHOW(attribute(cudaDevAttrComputeCapabilityMajor));
    SHOW(attribute(cudaDevAttrL2CacheSize));
    SHOW(attribute(cudaDevAttrConcurrentManagedAccess));
    SHOW(limit(cudaLimitStackSize));
    SHOW(limit(cudaLimitMallocHeapSize));
    SHOW(limit(cudaLimitPrintfFifoSize));
    SHOW(limit(cudaLimitDevRuntimePendingLaunchCount));
    CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    SHOW(limit(cudaLimitMallocHeapSize));
    CALL(cudaSetDevice(0));
    CALL(cudaSetDevice(99));
    CALL(cudaGetDeviceProperties(&p, 99));
    occupancy("plain", plain);
    occupancy("tiled", tiled);
    occupancy("bounded", bounded);
    CALL(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 220000));
    CALL(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
    occupancy("tiled, with more allowed", tiled);
    return 0;
}
