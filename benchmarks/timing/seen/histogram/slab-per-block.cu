/* Each block of 512 threads counts one 64 KiB slab, a byte at a time, into shared bins. */
#include <cuda_runtime.h>

constexpr int SLAB = 65536;

__global__ void count_slab(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned local[256];
    if (threadIdx.x < 256)
        local[threadIdx.x] = 0;
    __syncthreads();
    size_t start = (size_t)blockIdx.x * SLAB;
    int length = n - start < SLAB ? (int)(n - start) : SLAB;
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        atomicAdd(&local[bytes[start + i]], 1u);
    __syncthreads();
    if (threadIdx.x < 256 && local[threadIdx.x] > 0)
        atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaError_t status = cudaMemset(bins, 0, 256 * sizeof(unsigned));
    if (status != cudaSuccess || n == 0)
        return status;
    count_slab<<<(n + SLAB - 1) / SLAB, 512>>>(bytes, bins, n);
    return cudaGetLastError();
}
