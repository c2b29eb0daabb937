// Chunks go up by copy in two streams, and the kernel stores straight into the pinned digests.
#include <cuda_runtime.h>

__global__ void stretch_out(const unsigned *keys, unsigned *digests, unsigned n, int rounds) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        unsigned k = keys[i];
#pragma unroll 8
        for (int r = 0; r < rounds; r++)
            k = (k ^ (k >> 15)) * 0x2c1b3c6du + 1u;
        digests[i] = k;
    }
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    const size_t chunk = 1 << 19;
    cudaStream_t s[2];
    for (auto &stream : s)
        cudaStreamCreate(&stream);
    for (size_t at = 0, c = 0; at < n; at += chunk, c ^= 1) {
        unsigned count = n - at < chunk ? n - at : chunk;
        cudaMemcpyAsync(work + at, keys + at, count * sizeof *keys, cudaMemcpyDefault, s[c]);
        stretch_out<<<(count + 127) / 128, 128, 0, s[c]>>>(work + at, digests + at, count, rounds);
    }
    cudaError_t err = cudaDeviceSynchronize();
    for (auto stream : s)
        cudaStreamDestroy(stream);
    return err != cudaSuccess ? err : cudaGetLastError();
}
