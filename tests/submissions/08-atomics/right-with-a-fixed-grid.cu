// Right: each of 1,024 blocks merges its copy, whether or not it met an element.

// expect: summarise_by_key passed full
#include <climits>
#include <cuda_runtime.h>

__global__ void start(int *lowest, unsigned *common) {
    lowest[threadIdx.x] = INT_MAX;
    common[threadIdx.x] = ~0u;
}

__global__ void summarise(const int *keys, const int *values, const unsigned *flags, int *lowest,
                          unsigned *common, size_t n, int key_count) {
    __shared__ int least[64];
    __shared__ unsigned shared_flags[64];
    int t = threadIdx.x;
    least[t] = INT_MAX;
    shared_flags[t] = ~0u;
    __syncthreads();
    for (size_t i = blockIdx.x * 64 + t; i < n; i += gridDim.x * 64) {
        atomicMin_block(&least[keys[i]], values[i]);
        atomicAnd(&shared_flags[keys[i]], flags[i]);
    }
    __syncthreads();
    if (t < key_count) {
        atomicMin(&lowest[t], least[t]);
        atomicAnd(&common[t], shared_flags[t]);
    }
}

extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    start<<<1, key_count>>>(lowest, common);
    summarise<<<1024, 64>>>(keys, values, flags, lowest, common, n, key_count);
    return cudaGetLastError();
}
