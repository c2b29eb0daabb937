/* One stream uploads, one computes and one downloads; events hand twelve chunks down the line. */
#include <algorithm>
#include <cuda_runtime.h>

__global__ void stretch(unsigned *keys, size_t n, int rounds) {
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
    cudaStream_t up, compute, down;
    cudaEvent_t uploaded, computed;
    for (cudaStream_t *stream : {&up, &compute, &down})
        cudaStreamCreate(stream);
    cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming);
    cudaEventCreateWithFlags(&computed, cudaEventDisableTiming);

    size_t chunk = (n / 12 / 512 + 1) * 512;
    for (size_t at = 0; at < n; at += chunk) {
        size_t count = std::min(chunk, n - at), bytes = count * sizeof(unsigned);
        cudaMemcpyAsync(work + at, keys + at, bytes, cudaMemcpyHostToDevice, up);
        cudaEventRecord(uploaded, up);
        cudaStreamWaitEvent(compute, uploaded, 0);
        stretch<<<(count + 511) / 512, 512, 0, compute>>>(work + at, count, rounds);
        cudaEventRecord(computed, compute);
        cudaStreamWaitEvent(down, computed, 0);
        cudaMemcpyAsync(digests + at, work + at, bytes, cudaMemcpyDeviceToHost, down);
    }
    cudaStreamSynchronize(down);

    cudaEventDestroy(uploaded);
    cudaEventDestroy(computed);
    for (cudaStream_t stream : {up, compute, down})
        cudaStreamDestroy(stream);
    return cudaGetLastError();
}
