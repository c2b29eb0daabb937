/* Adds up every run of four cells in a second tile, and builds each window from those runs. */
#include <cuda_runtime.h>

enum {
    THREADS = 256,
    SPAN = 1024
};

__global__ void stencil_kernel(const int *in, int *out, long long n, int radius) {
    __shared__ unsigned tile[SPAN + 128], fours[SPAN + 128];
    long long start = (long long)blockIdx.x * SPAN;
    int cells = SPAN + 2 * radius, window = 2 * radius + 1;
    for (int k = threadIdx.x; k < cells; k += THREADS) {
        long long i = start - radius + k;
        tile[k] = i >= 0 && i < n ? in[i] : 0;
    }
    __syncthreads();
    for (int k = threadIdx.x; k + 3 < cells; k += THREADS)
        fours[k] = tile[k] + tile[k + 1] + tile[k + 2] + tile[k + 3];
    __syncthreads();
    for (int k = threadIdx.x; k < SPAN && start + k < n; k += THREADS) {
        unsigned sum = 0;
        int d = 0;
        for (; d + 4 <= window; d += 4)
            sum += fours[k + d];
        for (; d < window; d++)
            sum += tile[k + d];
        out[start + k] = sum;
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<(n + SPAN - 1) / SPAN, THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
