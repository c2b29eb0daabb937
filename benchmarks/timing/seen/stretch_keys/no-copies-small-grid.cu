/* Reads and writes the pinned arrays directly, from a fixed grid of 48 blocks that leaves most SMs
 * idle. */
#include <cuda_runtime.h>

__global__ void stretch_mapped(const unsigned *keys, unsigned *digests, size_t n, int rounds) {
    size_t stride = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        unsigned key = keys[i];
        for (int round = 0; round < rounds; round++) {
            key ^= key >> 15;
            key = key * 0x2c1b3c6du + 1u;
        }
        digests[i] = key;
    }
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *, size_t n,
                                    int rounds) {
    stretch_mapped<<<48, 1024>>>(keys, digests, n, rounds);
    cudaError_t status = cudaGetLastError();
    return status != cudaSuccess ? status : cudaDeviceSynchronize();
}
