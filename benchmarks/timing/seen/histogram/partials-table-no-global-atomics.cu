// Blocks of 1024 read uint4s and store their bins in a __device__ table; a second kernel sums it.
#include <cuda_runtime.h>

constexpr int MAX_BLOCKS = 256;
__device__ unsigned partials[MAX_BLOCKS][256];

__device__ void count_word(unsigned *h, unsigned w) {
    for (int j = 0; j < 4; j++, w >>= 8)
        atomicAdd(&h[w & 0xff], 1u);
}

__global__ void count(const unsigned char *bytes, size_t n) {
    __shared__ unsigned h[256];
    int t = threadIdx.x;
    if (t < 256)
        h[t] = 0;
    __syncthreads();
    const uint4 *wide = (const uint4 *)bytes;
    for (size_t i = blockIdx.x * 1024 + t; i < n / 16; i += gridDim.x * 1024) {
        uint4 v = __ldg(wide + i);
        count_word(h, v.x);
        count_word(h, v.y);
        count_word(h, v.z);
        count_word(h, v.w);
    }
    if (blockIdx.x == 0 && t < n % 16)
        atomicAdd(&h[bytes[n / 16 * 16 + t]], 1u);
    __syncthreads();
    if (t < 256)
        partials[blockIdx.x][t] = h[t];
}

__global__ void merge(unsigned *bins, int blocks) {
    int bin = blockIdx.x * 8 + threadIdx.y;
    unsigned total = 0;
    for (int b = threadIdx.x; b < blocks; b += 32)
        total += partials[b][bin];
    for (int d = 16; d; d /= 2)
        total += __shfl_down_sync(~0u, total, d);
    if (threadIdx.x == 0)
        bins[bin] = total;
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    int blocks = n / 16384 < MAX_BLOCKS ? n / 16384 + 1 : MAX_BLOCKS;
    count<<<blocks, 1024>>>(bytes, n);
    merge<<<32, dim3(32, 8)>>>(bins, blocks);
    return cudaGetLastError();
}
