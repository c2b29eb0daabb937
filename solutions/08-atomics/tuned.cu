/* Lab 08, tuned: `histogram`. Each byte costs a shared atomic, so their rate is what matters.
 *
 * 1. Random bytes send several of a warp's lanes to one bank, and they take turns. With a copy of
 *    the bins for each lane, side by side, lane k only ever touches bank k, whatever the data.
 * 2. A thread loads sixteen bytes at once, so that few instructions are not atomics.
 * 3. Only as many blocks start as can be resident, so the copies are merged a few hundred times. */
#include <cuda_runtime.h>
#include <stdint.h>

enum {
    BINS = 256,
    LANES = 32,
    THREADS = 1024,
    BLOCKS_PER_SM = 2,
    LEAST_BYTES_PER_BLOCK = 1 << 16 /* fewer would not repay clearing and merging the copies */
};

__device__ void count_word(unsigned (*copies)[LANES], unsigned word) {
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&copies[(word >> shift) % BINS][threadIdx.x % LANES], 1);
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    histogram_kernel(const unsigned char *__restrict__ bytes, unsigned *bins, size_t vectors,
                     size_t n) {
    __shared__ unsigned copies[BINS][LANES];
    for (int k = threadIdx.x; k < BINS * LANES; k += THREADS)
        copies[k / LANES][k % LANES] = 0;
    __syncthreads(); /* write after write: a late zero must not erase a count */

    size_t first = (size_t)blockIdx.x * THREADS + threadIdx.x, stride = (size_t)gridDim.x * THREADS;
#pragma unroll 4
    for (size_t i = first; i < vectors; i += stride) {
        uint4 words = ((const uint4 *)bytes)[i];
        count_word(copies, words.x);
        count_word(copies, words.y);
        count_word(copies, words.z);
        count_word(copies, words.w);
    }
    for (size_t i = vectors * sizeof(uint4) + first; i < n; i += stride)
        atomicAdd(&copies[bytes[i]][threadIdx.x % LANES], 1);
    __syncthreads(); /* read after write: every count is in */

    if (threadIdx.x >= BINS)
        return;
    /* Each thread starts at a different copy, to keep to a different bank. */
    unsigned total = 0;
    for (int k = 0; k < LANES; k++)
        total += copies[threadIdx.x][(threadIdx.x + k) % LANES];
    atomicAdd(&bins[threadIdx.x], total);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    int sms = 0;
    cudaError_t status = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    if (status == cudaSuccess)
        status = cudaMemsetAsync(bins, 0, BINS * sizeof(unsigned));
    if (status != cudaSuccess)
        return status;
    /* A uint4 must start at a multiple of 16 bytes, as every allocation does. */
    size_t vectors = (uintptr_t)bytes % sizeof(uint4) == 0 ? n / sizeof(uint4) : 0;
    unsigned blocks = min(n / LEAST_BYTES_PER_BLOCK + 1, (size_t)sms * BLOCKS_PER_SM);
    histogram_kernel<<<blocks, THREADS>>>(bytes, bins, vectors, n);
    return cudaGetLastError();
}
