/* Stages bytes in a shared tile, where each thread counts the matches for its own bin. */
#include <cuda_runtime.h>

__global__ void histogram_kernel(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ int tile[256];
    int t = threadIdx.x;
    unsigned count = 0;
    for (size_t start = (size_t)blockIdx.x * 256; start < n; start += (size_t)gridDim.x * 256) {
        tile[t] = start + t < n ? bytes[start + t] : -1;
        __syncthreads();
        for (int k = 0; k < 256; k++)
            count += tile[k] == t;
        __syncthreads();
    }
    atomicAdd(&bins[t], count);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    unsigned blocks = min(n / 256 + 1, (size_t)2048);
    histogram_kernel<<<blocks, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}
