/* Splits the array as a CPU program would: 4096 workers, each sweeping a slice of its own. The
 * host waits after every step. */
#include <cuda_runtime.h>

const int BLOCKS = 16, THREADS = 256;

__global__ void sweep(const float *framed, float *next, size_t n, size_t slice) {
    size_t begin = (blockIdx.x * blockDim.x + threadIdx.x) * slice;
    size_t end = begin + slice < n ? begin + slice : n;
    for (size_t i = begin; i < end; i++)
        next[i + 1] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *a = nullptr, *b = nullptr;
    size_t framed_bytes = (n + 2) * sizeof(float);
    size_t slice = (n + BLOCKS * THREADS - 1) / (BLOCKS * THREADS);
    cudaError_t err = cudaMalloc(&a, framed_bytes);
    if (!err)
        err = cudaMalloc(&b, framed_bytes);
    if (!err)
        err = cudaMemset(a, 0, framed_bytes);
    if (!err)
        err = cudaMemset(b, 0, framed_bytes);
    if (!err)
        err = cudaMemcpy(a + 1, in, n * sizeof(float), cudaMemcpyDefault);
    for (int s = 0; s < steps && !err; s++) {
        sweep<<<BLOCKS, THREADS>>>(a, b, n, slice);
        err = cudaGetLastError();
        if (!err)
            err = cudaDeviceSynchronize();
        float *old = a;
        a = b;
        b = old;
    }
    if (!err)
        err = cudaMemcpy(out, a + 1, n * sizeof(float), cudaMemcpyDefault);
    cudaFree(a);
    cudaFree(b);
    return err;
}
