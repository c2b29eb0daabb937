// No shared memory: lanes hold 32 terms of eight rows of a, and shuffle them round while b streams
// by.
#include <cuda_runtime.h>

__device__ float at(const float *p, int rows, int columns, int r, int c) {
    return r < rows && c < columns ? p[(size_t)r * columns + c] : 0.0f;
}

__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    int lane = threadIdx.x, r0 = (blockIdx.y * 8 + threadIdx.y) * 8, col = blockIdx.x * 64 + lane;
    float left[8] = {}, right[8] = {}, held[8];
    for (int p = 0; p < k; p += 32) {
        for (int i = 0; i < 8; i++)
            held[i] = at(a, m, k, r0 + i, p + lane);
        for (int q = 0; q < min(32, k - p); q++) {
            float b0 = at(b, k, n, p + q, col), b1 = at(b, k, n, p + q, col + 32);
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float v = __shfl_sync(0xffffffff, held[i], q);
                left[i] += v * b0;
                right[i] += v * b1;
            }
        }
    }
    for (int i = 0; i < 8; i++) {
        if (r0 + i < m && col < n)
            c[(size_t)(r0 + i) * n + col] = left[i];
        if (r0 + i < m && col + 32 < n)
            c[(size_t)(r0 + i) * n + col + 32] = right[i];
    }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m && n)
        gemm<<<dim3((n + 63) / 64, (m + 63) / 64), dim3(32, 8)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
