// Packs two 16-bit counters into each shared word, with a copy for each lane so no bank is shared.
#include <cuda_runtime.h>

enum {
    THREADS = 256,
    ROUNDS = 32,
    VECTORS = THREADS * ROUNDS,
    PAIRS = 128
};

// A lane's copy sees at most VECTORS * 16 / 32 = 4096 bytes, so neither half can overflow.
__device__ void count_word(unsigned *column, unsigned word) {
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) {
        unsigned value = (word >> shift) & 255;
        atomicAdd(&column[(value >> 1) * 32], 1u << (16 * (value & 1)));
    }
}

__global__ void packed_kernel(const unsigned char *__restrict__ bytes, unsigned *bins, size_t n) {
    __shared__ unsigned packed[PAIRS * 32];
    int t = threadIdx.x;
    for (int i = t; i < PAIRS * 32; i += THREADS)
        packed[i] = 0;
    __syncthreads();

    const uint4 *vectors = reinterpret_cast<const uint4 *>(bytes);
    size_t begin = (size_t)blockIdx.x * VECTORS;
    size_t end = min(begin + VECTORS, n / 16);
    unsigned *column = packed + t % 32;
#pragma unroll 2
    for (size_t i = begin + t; i < end; i += THREADS) {
        uint4 v = vectors[i];
        count_word(column, v.x);
        count_word(column, v.y);
        count_word(column, v.z);
        count_word(column, v.w);
    }
    if (blockIdx.x == 0 && t < n % 16)
        atomicAdd(&bins[bytes[n - 1 - t]], 1u);
    __syncthreads();

    // Each pair of bins starts at a different lane's copy, which keeps the reads in different
    // banks.
    int pair = t / 2;
    unsigned total = 0;
    for (int k = 0; k < 32; k++)
        total += (packed[pair * 32 + (pair + k) % 32] >> (16 * (t & 1))) & 0xffff;
    atomicAdd(&bins[t], total);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaError_t status = cudaMemsetAsync(bins, 0, 256 * sizeof(unsigned));
    if (status != cudaSuccess || n == 0)
        return status;
    size_t per_block = (size_t)VECTORS * 16;
    packed_kernel<<<(n + per_block - 1) / per_block, THREADS>>>(bytes, bins, n);
    return cudaGetLastError();
}
