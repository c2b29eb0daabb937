/* Spreads the work over six streams, but waits for the whole device after the uploads and again
 * after the kernels, so that no copy overlaps a kernel. Each thread stretches two keys. */
#include <cuda_runtime.h>

const int STREAMS = 6;

__device__ unsigned stretched(unsigned key, int rounds) {
    while (rounds-- > 0)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    return key;
}

__global__ void stretch_range(unsigned *keys, size_t begin, size_t end, int rounds) {
    for (size_t i = begin + blockIdx.x * blockDim.x + threadIdx.x; i < end;
         i += gridDim.x * blockDim.x)
        keys[i] = stretched(keys[i], rounds);
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    if (n == 0)
        return cudaSuccess;
    cudaStream_t streams[STREAMS];
    size_t cut[STREAMS + 1] = {0};
    for (int s = 0; s < STREAMS; s++) {
        cut[s + 1] = n * (s + 1) / STREAMS;
        cudaStreamCreate(&streams[s]);
        cudaMemcpyAsync(work + cut[s], keys + cut[s], (cut[s + 1] - cut[s]) * sizeof(unsigned),
                        cudaMemcpyHostToDevice, streams[s]);
    }
    cudaDeviceSynchronize();
    for (int s = 0; s < STREAMS; s++)
        stretch_range<<<(cut[s + 1] - cut[s]) / 256 + 1, 128, 0, streams[s]>>>(work, cut[s],
                                                                               cut[s + 1], rounds);
    cudaDeviceSynchronize();
    for (int s = 0; s < STREAMS; s++)
        cudaMemcpyAsync(digests + cut[s], work + cut[s], (cut[s + 1] - cut[s]) * sizeof(unsigned),
                        cudaMemcpyDeviceToHost, streams[s]);
    cudaDeviceSynchronize();
    for (int s = 0; s < STREAMS; s++)
        cudaStreamDestroy(streams[s]);
    return cudaGetLastError();
}
