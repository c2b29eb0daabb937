// The kernel reads the pinned keys directly, two a thread, but one blocking copy follows it to
// download.
#include <cuda_runtime.h>

__global__ void stretch_pairs(const unsigned *keys, unsigned *work, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * 512 + threadIdx.x, j = i + 256;
    if (i >= n)
        return;
    unsigned x = keys[i], y = j < n ? keys[j] : 0;
    for (int round = 0; round < rounds; round++) {
        x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1u;
        y = (y ^ (y >> 15)) * 0x2c1b3c6du + 1u;
    }
    work[i] = x;
    if (j < n)
        work[j] = y;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    if (n == 0)
        return cudaSuccess;
    stretch_pairs<<<(n + 511) / 512, 256>>>(keys, work, n, rounds);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess)
        return status;
    return cudaMemcpy(digests, work, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
}
