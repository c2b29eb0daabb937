// Each thread counts its own run of 128 bytes one at a time, so loads are not coalesced.
#include <cuda_runtime.h>

#define RUN 128

__global__ void count(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    size_t begin = ((size_t)blockIdx.x * 256 + threadIdx.x) * RUN;
    for (size_t i = begin; i < begin + RUN && i < n; i++)
        atomicAdd(&local[bytes[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof *bins);
    count<<<n / (256 * RUN) + 1, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}
