/* Each thread loads six coalesced scalars of each array into registers before it stores any. */
#include <cuda_runtime.h>

constexpr int BLOCK = 192, ITEMS = 6;
__global__ void kernel(float a, const float *x, float *y, size_t n) {
    size_t base = (size_t)blockIdx.x * BLOCK * ITEMS + threadIdx.x;
    float xs[ITEMS], ys[ITEMS];
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        size_t i = base + k * BLOCK;
        xs[k] = i < n ? x[i] : 0.0f;
        ys[k] = i < n ? y[i] : 0.0f;
    }
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (base + k * BLOCK < n)
            y[base + k * BLOCK] = a * xs[k] + ys[k];
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    kernel<<<(n + BLOCK * ITEMS - 1) / (BLOCK * ITEMS), BLOCK>>>(a, x, y, n);
    return cudaGetLastError();
}
