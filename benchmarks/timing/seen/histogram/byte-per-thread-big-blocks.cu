/* A thread for each byte in blocks of 1024, which merge only their non-empty bins. */
#include <cuda_runtime.h>

__global__ void histogram_kernel(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned own[256];
    int t = threadIdx.x;
    if (t < 256)
        own[t] = 0;
    __syncthreads();
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    if (t < 256 && own[t] > 0)
        atomicAdd(&bins[t], own[t]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    if (n > 0)
        histogram_kernel<<<(n + 1023) / 1024, 1024>>>(bytes, bins, n);
    return cudaGetLastError();
}
