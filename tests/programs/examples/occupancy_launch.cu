// A launch shaped by attributes and the occupancy calculator, whose result is the same on any card.
#include "example.cuh"

constexpr int n = 3000, bound = 256;

__global__ void __launch_bounds__(bound) count_digits(int *counts) {
    __shared__ int local[10];
    if (threadIdx.x < 10)
        local[threadIdx.x] = 0;
    __syncthreads(); // the counts are clear
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&local[i * i / 10 % 10], 1);
    __syncthreads(); // the counts are final
    if (threadIdx.x < 10)
        atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

int main() {
    int device, warp, processors, resident_threads, filling_grid, block, resident_blocks;
    CHECK(cudaSetDevice(0));
    CHECK(cudaGetDevice(&device));
    CHECK(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device));
    CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
    CHECK(
        cudaDeviceGetAttribute(&resident_threads, cudaDevAttrMaxThreadsPerMultiProcessor, device));
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceProperties(&properties, device));
    printf("warp %d, properties agree: %d\n", warp, properties.multiProcessorCount == processors);

    cudaFuncAttributes attributes;
    CHECK(cudaFuncSetCacheConfig(count_digits, cudaFuncCachePreferShared));
    CHECK(cudaFuncGetAttributes(&attributes, count_digits));
    printf("at most %d threads, %d bytes shared\n", attributes.maxThreadsPerBlock,
           int(attributes.sharedSizeBytes));
    CHECK(cudaOccupancyMaxPotentialBlockSize(&filling_grid, &block, count_digits));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident_blocks, count_digits, block, 0));
    printf("whole warps within the bound: %d\n", block % warp == 0 && block <= bound);
    printf("blocks fit: %d\n", resident_blocks > 0 && resident_blocks * block <= resident_threads);
    size_t free_bytes, total_bytes;
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    printf("memory adds up: %d\n", free_bytes <= total_bytes);

    Buffer<int> counts(10);
    count_digits<<<min(filling_grid, 8), block>>>(counts);
    counts.print("tens digits of squares");
    return 0;
}
