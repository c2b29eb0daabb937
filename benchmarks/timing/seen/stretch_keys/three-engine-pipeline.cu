// A stream each for upload, compute and download, chained by events over twelve chunks.
#include <cuda_runtime.h>

__global__ void stretch(unsigned *keys, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = keys[i];
    for (int r = 0; r < rounds; r++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    keys[i] = key;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    cudaStream_t up, run, down;
    cudaEvent_t arrived, ready;
    cudaStreamCreate(&up);
    cudaStreamCreate(&run);
    cudaStreamCreate(&down);
    cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming);
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
    size_t chunk = (n / 12 / 256 + 1) * 256;
    for (size_t at = 0; at < n; at += chunk) {
        size_t count = n - at < chunk ? n - at : chunk;
        cudaMemcpyAsync(work + at, keys + at, count * 4, cudaMemcpyHostToDevice, up);
        cudaEventRecord(arrived, up);
        cudaStreamWaitEvent(run, arrived);
        stretch<<<(count + 255) / 256, 256, 0, run>>>(work + at, count, rounds);
        cudaEventRecord(ready, run);
        cudaStreamWaitEvent(down, ready);
        cudaMemcpyAsync(digests + at, work + at, count * 4, cudaMemcpyDeviceToHost, down);
    }
    cudaError_t err = cudaDeviceSynchronize();
    cudaEventDestroy(arrived);
    cudaEventDestroy(ready);
    cudaStreamDestroy(up);
    cudaStreamDestroy(run);
    cudaStreamDestroy(down);
    return err != cudaSuccess ? err : cudaGetLastError();
}
