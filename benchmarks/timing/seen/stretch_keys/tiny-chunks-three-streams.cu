// Fixed chunks of 20,000 keys over three streams: hundreds of small copies and launches.
#include <cuda_runtime.h>

__global__ void stretch(unsigned *keys, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int r = 0; r < rounds; r++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    cudaStream_t streams[3];
    for (int i = 0; i < 3; i++)
        cudaStreamCreate(streams + i);
    for (int turn = 0; n > 0; turn = (turn + 1) % 3) {
        int count = n < 20000 ? n : 20000;
        cudaStream_t s = streams[turn];
        cudaMemcpyAsync(work, keys, count * 4, cudaMemcpyHostToDevice, s);
        stretch<<<(count + 255) / 256, 256, 0, s>>>(work, count, rounds);
        cudaMemcpyAsync(digests, work, count * 4, cudaMemcpyDeviceToHost, s);
        keys += count, work += count, digests += count, n -= count;
    }
    for (int i = 0; i < 3; i++) {
        cudaStreamSynchronize(streams[i]);
        cudaStreamDestroy(streams[i]);
    }
    return cudaGetLastError();
}
