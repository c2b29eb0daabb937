// Three streams take small chunks in batches, and the host waits for the whole device after each
// batch.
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
    const size_t CHUNK = 200000;
    cudaStream_t streams[3];
    for (auto &s : streams)
        cudaStreamCreate(&s);
    for (size_t first = 0; first < n;) {
        for (int s = 0; s < 3 && first < n; s++, first += CHUNK) {
            size_t count = n - first < CHUNK ? n - first : CHUNK;
            cudaMemcpyAsync(work + first, keys + first, count * 4, cudaMemcpyHostToDevice,
                            streams[s]);
            stretch_kernel<<<(count + 127) / 128, 128, 0, streams[s]>>>(work + first, count,
                                                                        rounds);
            cudaMemcpyAsync(digests + first, work + first, count * 4, cudaMemcpyDeviceToHost,
                            streams[s]);
        }
        cudaDeviceSynchronize();
    }
    for (auto s : streams)
        cudaStreamDestroy(s);
    return cudaGetLastError();
}
