/* Six chunks in six streams: queues all uploads, then all kernels, then all downloads. */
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
    const int CHUNKS = 6;
    cudaStream_t streams[CHUNKS];
    size_t first[CHUNKS], count[CHUNKS];
    for (int c = 0; c < CHUNKS; c++) {
        cudaStreamCreate(&streams[c]);
        first[c] = n * c / CHUNKS;
        count[c] = n * (c + 1) / CHUNKS - first[c];
    }
    for (int c = 0; c < CHUNKS; c++)
        if (count[c] > 0)
            cudaMemcpyAsync(work + first[c], keys + first[c], count[c] * sizeof(unsigned),
                            cudaMemcpyHostToDevice, streams[c]);
    for (int c = 0; c < CHUNKS; c++)
        if (count[c] > 0)
            stretch_kernel<<<(count[c] + 255) / 256, 256, 0, streams[c]>>>(work + first[c],
                                                                           count[c], rounds);
    for (int c = 0; c < CHUNKS; c++)
        if (count[c] > 0)
            cudaMemcpyAsync(digests + first[c], work + first[c], count[c] * sizeof(unsigned),
                            cudaMemcpyDeviceToHost, streams[c]);
    for (int c = 0; c < CHUNKS; c++) {
        cudaStreamSynchronize(streams[c]);
        cudaStreamDestroy(streams[c]);
    }
    return cudaGetLastError();
}
