// Only two chunks, each hashed by a fixed grid of 96 blocks that leaves SMs idle.
#include <cuda_runtime.h>

__global__ void stretch(unsigned *keys, size_t n, int rounds) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned key = keys[i];
        for (int r = 0; r < rounds; r++)
            key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
        keys[i] = key;
    }
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    auto queue = [=](size_t at, size_t count, cudaStream_t s) {
        if (count == 0)
            return;
        cudaMemcpyAsync(work + at, keys + at, count * 4, cudaMemcpyHostToDevice, s);
        stretch<<<96, 128, 0, s>>>(work + at, count, rounds);
        cudaMemcpyAsync(digests + at, work + at, count * 4, cudaMemcpyDeviceToHost, s);
    };
    queue(0, n / 2, first);
    queue(n / 2, n - n / 2, second);
    cudaDeviceSynchronize();
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    return cudaGetLastError();
}
