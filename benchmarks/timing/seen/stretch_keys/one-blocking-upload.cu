/* Uploads everything at once, then overlaps the kernels and downloads of ten chunks. */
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
    if (n == 0)
        return cudaSuccess;
    cudaMemcpy(work, keys, n * sizeof(unsigned), cudaMemcpyHostToDevice);
    cudaStream_t streams[3];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    size_t chunk = (n + 9) / 10;
    for (size_t first = 0; first < n; first += chunk) {
        size_t count = min(chunk, n - first);
        cudaStream_t stream = streams[first / chunk % 3];
        stretch_kernel<<<(count + 255) / 256, 256, 0, stream>>>(work + first, count, rounds);
        cudaMemcpyAsync(digests + first, work + first, count * sizeof(unsigned),
                        cudaMemcpyDeviceToHost, stream);
    }
    cudaError_t status = cudaDeviceSynchronize();
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
    return status;
}
