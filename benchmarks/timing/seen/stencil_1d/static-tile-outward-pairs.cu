/* A static tile with room for any radius; each window is summed outwards from its centre. */
#include <cuda_runtime.h>

constexpr int THREADS = 160, MAX_RADIUS = 64;

__device__ int element_or_zero(const int *in, long long i, long long n) {
    return 0 <= i && i < n ? in[i] : 0;
}

__global__ void stencil_kernel(const int *in, int *out, long long n, int radius) {
    __shared__ int storage[THREADS + 2 * MAX_RADIUS];
    int *tile = storage + MAX_RADIUS;
    const int t = threadIdx.x;
    const long long base = (long long)blockIdx.x * THREADS;
    for (int k = t - radius; k < THREADS + radius; k += THREADS)
        tile[k] = element_or_zero(in, base + k, n);
    __syncthreads();
    if (base + t >= n)
        return;
    int sum = tile[t];
    for (int d = 1; d <= radius; d++)
        sum += tile[t - d] + tile[t + d];
    out[base + t] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n != 0)
        stencil_kernel<<<(unsigned)((n + THREADS - 1) / THREADS), THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
