/* Private bins and a grid-stride loop, on 100 blocks of 128 threads. */
#include <cuda_runtime.h>

__global__ void histogram_kernel(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned own[256];
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        own[b] = 0;
    __syncthreads();
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += (size_t)gridDim.x * blockDim.x)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < 256; b += blockDim.x)
        atomicAdd(&bins[b], own[b]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    histogram_kernel<<<100, 128>>>(bytes, bins, n);
    return cudaGetLastError();
}
