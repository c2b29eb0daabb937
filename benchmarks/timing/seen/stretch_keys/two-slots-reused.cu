/* Alternates between two streams and two device slots, and waits before it reuses a slot. */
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
    const size_t CHUNK = 400000;
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    int slot = 0;
    for (size_t first = 0; first < n; first += CHUNK, slot ^= 1) {
        size_t count = min(CHUNK, n - first), bytes = count * sizeof(unsigned);
        unsigned *slot_d = work + slot * CHUNK;
        cudaStreamSynchronize(streams[slot]);
        cudaMemcpyAsync(slot_d, keys + first, bytes, cudaMemcpyHostToDevice, streams[slot]);
        stretch_kernel<<<(count + 255) / 256, 256, 0, streams[slot]>>>(slot_d, count, rounds);
        cudaMemcpyAsync(digests + first, slot_d, bytes, cudaMemcpyDeviceToHost, streams[slot]);
    }
    for (cudaStream_t stream : streams) {
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    }
    return cudaGetLastError();
}
