/* Loads 16 bytes at a time, and counts into four interleaved copies of the shared bins. */
#include <cuda_runtime.h>

__device__ void count_word(unsigned (*own)[4], unsigned word) {
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&own[word >> shift & 255][threadIdx.x % 4], 1);
}

__global__ void histogram_kernel(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned own[256][4];
    int t = threadIdx.x;
    for (int k = t; k < 1024; k += blockDim.x)
        own[k / 4][k % 4] = 0;
    __syncthreads();
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = first; i < n / 16; i += (size_t)gridDim.x * blockDim.x) {
        uint4 v = ((const uint4 *)bytes)[i];
        count_word(own, v.x);
        count_word(own, v.y);
        count_word(own, v.z);
        count_word(own, v.w);
    }
    if (first < n % 16)
        atomicAdd(&own[bytes[n - 1 - first]][0], 1);
    __syncthreads();
    if (t < 256)
        atomicAdd(&bins[t], own[t][0] + own[t][1] + own[t][2] + own[t][3]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    unsigned blocks = min(n / 8192 + 1, (size_t)528);
    histogram_kernel<<<blocks, 512>>>(bytes, bins, n);
    return cudaGetLastError();
}
