// A block of 1024 counts just four bytes a thread before merging, so there are many merges.
#include <cuda_runtime.h>

__global__ void count(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned local[256];
    if (threadIdx.x < 256)
        local[threadIdx.x] = 0;
    __syncthreads();
    for (int k = 0; k < 4; k++) {
        size_t i = (size_t)blockIdx.x * 4096 + k * 1024 + threadIdx.x;
        if (i < n)
            atomicInc(&local[bytes[i]], 0xffffffffu);
    }
    __syncthreads();
    if (threadIdx.x < 256 && local[threadIdx.x] != 0)
        atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaError_t err = cudaMemsetAsync(bins, 0, 256 * sizeof(unsigned));
    if (err != cudaSuccess || n == 0)
        return err;
    count<<<(n + 4095) / 4096, 1024>>>(bytes, bins, n);
    return cudaGetLastError();
}
