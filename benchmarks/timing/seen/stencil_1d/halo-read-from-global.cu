/* Shares only the block's own elements, and reads the halo from global memory when needed. */
#include <cuda_runtime.h>

enum {
    THREADS = 512
};

__global__ void stencil_kernel(const int *in, int *out, long long n, int radius) {
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    long long i = (long long)blockIdx.x * THREADS + t;
    tile[t] = i < n ? in[i] : 0;
    __syncthreads();
    if (i >= n)
        return;
    int sum = 0;
    for (int d = -radius; d <= radius; d++) {
        if (t + d >= 0 && t + d < THREADS)
            sum += tile[t + d];
        else if (i + d >= 0 && i + d < n)
            sum += in[i + d];
    }
    out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
