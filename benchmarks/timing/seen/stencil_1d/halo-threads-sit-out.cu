/* Each of 192 threads loads one cell, and only those inside the halo produce an output. */
#include <cuda_runtime.h>

enum {
    THREADS = 192
};

__global__ void stencil_kernel(const int *in, int *out, long long n, int radius) {
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    long long i = (long long)blockIdx.x * (THREADS - 2 * radius) + t - radius;
    tile[t] = i >= 0 && i < n ? in[i] : 0;
    __syncthreads();
    if (t < radius || t >= THREADS - radius || i >= n)
        return;
    int sum = 0;
    for (int d = -radius; d <= radius; d++)
        sum += tile[t + d];
    out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    int useful = THREADS - 2 * radius;
    stencil_kernel<<<(n + useful - 1) / useful, THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
