// One stream for each of upload, compute and download, chained by events and kept between calls.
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
    const int CHUNKS = 12;
    static cudaStream_t up, run, down;
    static cudaEvent_t arrived[CHUNKS], done[CHUNKS];
    if (!up) {
        cudaStreamCreate(&up);
        cudaStreamCreate(&run);
        cudaStreamCreate(&down);
        for (int c = 0; c < CHUNKS; c++) {
            cudaEventCreateWithFlags(&arrived[c], cudaEventDisableTiming);
            cudaEventCreateWithFlags(&done[c], cudaEventDisableTiming);
        }
    }
    size_t chunk = (n / CHUNKS / 256 + 1) * 256;
    for (size_t c = 0, first = 0; first < n; c++, first += chunk) {
        size_t count = n - first < chunk ? n - first : chunk;
        cudaMemcpyAsync(work + first, keys + first, count * 4, cudaMemcpyHostToDevice, up);
        cudaEventRecord(arrived[c], up);
        cudaStreamWaitEvent(run, arrived[c], 0);
        stretch_kernel<<<(count + 255) / 256, 256, 0, run>>>(work + first, count, rounds);
        cudaEventRecord(done[c], run);
        cudaStreamWaitEvent(down, done[c], 0);
        cudaMemcpyAsync(digests + first, work + first, count * 4, cudaMemcpyDeviceToHost, down);
    }
    cudaError_t status = cudaStreamSynchronize(down);
    return status != cudaSuccess ? status : cudaGetLastError();
}
