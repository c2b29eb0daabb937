/* Loads uint4s, and keeps 32 copies of the bins, one in each bank, so that no two lanes conflict.
 */
#include <cuda_runtime.h>

__device__ __forceinline__ void count_word(unsigned (*copies)[32], unsigned word, int lane) {
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&copies[word >> shift & 255][lane], 1u);
}

__global__ void __launch_bounds__(1024)
    count_bytes(const unsigned char *__restrict__ bytes, unsigned *bins, size_t n) {
    __shared__ unsigned copies[256][32];
    int lane = threadIdx.x % 32;
    for (int b = threadIdx.x / 32; b < 256; b += 32)
        copies[b][lane] = 0;
    __syncthreads();
    size_t id = blockIdx.x * 1024 + threadIdx.x, vectors = n / 16;
    for (size_t i = id; i < vectors; i += gridDim.x * 1024) {
        uint4 v = reinterpret_cast<const uint4 *>(bytes)[i];
        count_word(copies, v.x, lane);
        count_word(copies, v.y, lane);
        count_word(copies, v.z, lane);
        count_word(copies, v.w, lane);
    }
    if (id < n % 16)
        atomicAdd(&copies[bytes[vectors * 16 + id]][lane], 1u);
    __syncthreads();
    if (threadIdx.x < 256) {
        unsigned total = 0;
        for (int c = 0; c < 32; c++)
            total += copies[threadIdx.x][(c + lane) % 32];
        atomicAdd(&bins[threadIdx.x], total);
    }
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    int device = 0, sms = 1;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
    cudaMemsetAsync(bins, 0, 256 * sizeof(unsigned));
    int wanted = (int)(n / 16384 + 1);
    int blocks = wanted < 2 * sms ? wanted : 2 * sms;
    count_bytes<<<blocks, 1024>>>(bytes, bins, n);
    return cudaGetLastError();
}
