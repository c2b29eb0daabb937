/* Loads the previous, own and next 64 elements, and sums symmetric pairs. */
#include <cuda_runtime.h>

enum {
    THREADS = 64
};

__global__ void stencil_kernel(const int *in, int *out, size_t n, int radius) {
    __shared__ int tile[3 * THREADS];
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    int centre = THREADS + threadIdx.x;
    tile[centre - THREADS] = i >= THREADS ? in[i - THREADS] : 0;
    tile[centre] = i < n ? in[i] : 0;
    tile[centre + THREADS] = i + THREADS < n ? in[i + THREADS] : 0;
    __syncthreads();
    int sum = tile[centre];
    for (int d = 1; d <= radius; d++)
        sum += tile[centre - d] + tile[centre + d];
    if (i < n)
        out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
