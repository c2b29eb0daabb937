// The kernel reads and writes the pinned arrays directly, with no copies.
// expect: stretch_keys passed
#include <cuda_runtime.h>

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

__global__ void stretch_kernel(const unsigned *keys, unsigned *digests, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    digests[i] = key;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    if (n > 0)
        stretch_kernel<<<blocks_for(n), THREADS>>>(keys, digests, n, rounds);
    return cudaDeviceSynchronize();
}
