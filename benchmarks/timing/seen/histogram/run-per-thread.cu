/* Each thread counts its own run of 256 neighbouring bytes, as on a CPU, so no load coalesces. */
#include <cuda_runtime.h>

#define RUN 256

__global__ void count_runs(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    size_t begin = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * RUN;
    size_t end = begin + RUN < n ? begin + RUN : n;
    for (size_t i = begin; i < end; i++)
        atomicAdd(counts + bytes[i], 1);
    __syncthreads();
    atomicAdd(bins + threadIdx.x, counts[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof *bins);
    count_runs<<<n / (256 * RUN) + 1, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}
