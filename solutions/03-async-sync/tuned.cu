/* Lab 03, tuned: `stretch_keys`. With perfect overlap, the slowest of the two directions and the
 * arithmetic sets the time. Chunks fall short of that at the start and the end.
 *
 * 1. No copies. A kernel can read and write pinned memory over the bus, so some warps compute while
 *    others wait for their keys: overlap in pieces of a warp, with one launch and no streams.
 * 2. Four keys for each thread, so that more bytes are on their way at once. */
#include <cuda_runtime.h>

enum {
    THREADS = 256,
    KEYS_EACH = 4
};

__global__ void stretch_kernel(const unsigned *keys, unsigned *digests, size_t n, int rounds) {
    size_t first = (size_t)blockIdx.x * THREADS * KEYS_EACH + threadIdx.x;
    unsigned key[KEYS_EACH];
    for (int k = 0; k < KEYS_EACH; k++)
        key[k] = first + k * THREADS < n ? keys[first + k * THREADS] : 0;

#pragma unroll 8
    for (int round = 0; round < rounds; round++)
        for (int k = 0; k < KEYS_EACH; k++)
            key[k] = (key[k] ^ (key[k] >> 15)) * 0x2c1b3c6du + 1u;

    for (int k = 0; k < KEYS_EACH; k++)
        if (first + k * THREADS < n)
            digests[first + k * THREADS] = key[k];
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *, size_t n,
                                    int rounds) {
    if (n == 0)
        return cudaSuccess;
    size_t blocks = (n + THREADS * KEYS_EACH - 1) / (THREADS * KEYS_EACH);
    stretch_kernel<<<blocks, THREADS>>>(keys, digests, n, rounds);
    cudaError_t status = cudaGetLastError();
    return status != cudaSuccess ? status : cudaDeviceSynchronize();
}
