/* Each thread takes six elements, a block's width apart, and issues all its loads before any store.
 */
#include <cuda_runtime.h>

template <int THREADS, int ITEMS>
__global__ void batch(float a, const float *__restrict__ x, float *__restrict__ y, size_t n) {
    size_t first = (size_t)blockIdx.x * THREADS * ITEMS + threadIdx.x;
    float result[ITEMS];
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        size_t i = first + k * THREADS;
        result[k] = i < n ? fmaf(a, x[i], y[i]) : 0.0f;
    }
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (first + k * THREADS < n)
            y[first + k * THREADS] = result[k];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    constexpr int THREADS = 192, ITEMS = 6;
    if (n > 0)
        batch<THREADS, ITEMS><<<(n - 1) / (THREADS * ITEMS) + 1, THREADS>>>(a, x, y, n);
    return cudaGetLastError();
}
