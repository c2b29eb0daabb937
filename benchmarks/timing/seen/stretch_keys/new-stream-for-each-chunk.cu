/* Creates and destroys a stream for each chunk of 2^18 keys, and waits once at the end. */
#include <cuda_runtime.h>

__global__ void stretch_kernel(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    const size_t CHUNK = 1 << 18;
    for (size_t first = 0; first < n; first += CHUNK) {
        size_t count = min(CHUNK, n - first), bytes = count * sizeof(unsigned);
        cudaStream_t stream;
        cudaError_t status = cudaStreamCreate(&stream);
        if (status != cudaSuccess)
            return status;
        cudaMemcpyAsync(work + first, keys + first, bytes, cudaMemcpyHostToDevice, stream);
        stretch_kernel<<<(count + 127) / 128, 128, 0, stream>>>(work + first, count, rounds);
        cudaMemcpyAsync(digests + first, work + first, bytes, cudaMemcpyDeviceToHost, stream);
        cudaStreamDestroy(stream);
    }
    return cudaDeviceSynchronize();
}
