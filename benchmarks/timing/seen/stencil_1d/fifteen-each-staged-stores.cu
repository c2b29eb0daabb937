/* Slides a window over 15 outputs for each thread, and stores them through a second tile. */
#include <cuda_runtime.h>

enum {
    THREADS = 128,
    EACH = 15,
    SPAN = THREADS * EACH
};

__global__ void stencil_kernel(const int *__restrict__ in, int *__restrict__ out, long long n,
                               int radius) {
    __shared__ int tile[SPAN + 128], sums[SPAN];
    long long start = (long long)blockIdx.x * SPAN;
    for (int k = threadIdx.x; k < SPAN + 2 * radius; k += THREADS) {
        long long i = start - radius + k;
        tile[k] = i >= 0 && i < n ? in[i] : 0;
    }
    __syncthreads();
    int first = threadIdx.x * EACH, sum = 0;
    for (int d = 0; d < 2 * radius; d++)
        sum += tile[first + d];
    for (int j = first; j < first + EACH; j++) {
        sum += tile[j + 2 * radius];
        sums[j] = sum;
        sum -= tile[j];
    }
    __syncthreads();
    for (int k = threadIdx.x; k < SPAN; k += THREADS)
        if (start + k < n)
            out[start + k] = sums[k];
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<(n + SPAN - 1) / SPAN, THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
