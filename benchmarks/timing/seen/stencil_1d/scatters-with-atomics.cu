/* Turns the stencil around: each thread adds its one input to every window that holds it, with
 * atomics on a shared tile of outputs. */
#include <cuda_runtime.h>

#define BLOCK 512

__global__ void scatter(const int *in, int *out, long long n, int radius) {
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, owned = BLOCK - 2 * radius;
    long long first = (long long)blockIdx.x * owned, i = first - radius + t;
    sums[t] = 0;
    __syncthreads();
    if (i >= 0 && i < n) {
        int value = in[i];
        for (int j = t - 2 * radius; j <= t; j++)
            if (j >= 0 && j < owned)
                atomicAdd(&sums[j], value);
    }
    __syncthreads();
    if (t < owned && first + t < n)
        out[first + t] = sums[t];
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    size_t owned = BLOCK - 2 * radius;
    scatter<<<(n + owned - 1) / owned, BLOCK>>>(in, out, n, radius);
    return cudaGetLastError();
}
