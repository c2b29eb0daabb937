/* Adds two values while loading, folds a shared tree of 512, and relaunches until one is left. */
#include <cuda_runtime.h>

enum {
    THREADS = 512
};

__global__ void sum_kernel(const float *in, float *out, size_t n) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * 2 * THREADS + t;
    partial[t] = (i < n ? in[i] : 0.0f) + (i + THREADS < n ? in[i + THREADS] : 0.0f);
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            partial[t] += partial[t + half];
    }
    if (t == 0)
        out[blockIdx.x] = partial[0];
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    while (n > 2 * THREADS) {
        size_t blocks = (n + 2 * THREADS - 1) / (2 * THREADS);
        sum_kernel<<<blocks, THREADS>>>(in, work, n);
        in = work;
        work += blocks;
        n = blocks;
    }
    sum_kernel<<<1, THREADS>>>(in, sum, n);
    return cudaGetLastError();
}
