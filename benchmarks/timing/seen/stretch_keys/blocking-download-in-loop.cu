/* Queues twelve chunks in four streams, but fetches each with a blocking copy. */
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
    cudaStream_t streams[4];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    size_t chunk = (n + 11) / 12;
    for (size_t first = 0; first < n; first += chunk) {
        size_t count = min(chunk, n - first), bytes = count * sizeof(unsigned);
        cudaStream_t stream = streams[first / chunk % 4];
        cudaMemcpyAsync(work + first, keys + first, bytes, cudaMemcpyHostToDevice, stream);
        stretch_kernel<<<(count + 255) / 256, 256, 0, stream>>>(work + first, count, rounds);
        cudaMemcpy(digests + first, work + first, bytes, cudaMemcpyDeviceToHost);
    }
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
    return cudaGetLastError();
}
