// 128 x 128 blocks, 8 x 8 patches read as float4s, and the next tiles prefetched into registers.
#include <cuda_runtime.h>

__device__ float at(const float *p, int rows, int columns, int r, int c) {
    return r < rows && c < columns ? p[(size_t)r * columns + c] : 0.0f;
}

__global__ void __launch_bounds__(256, 2)
    gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ __align__(16) float as[8][132], bs[8][128];
    int t = threadIdx.x, tx = t % 16 * 4, ty = t / 16 * 4;
    int r0 = blockIdx.y * 128, c0 = blockIdx.x * 128;
    float sum[8][8] = {}, next_a[4], next_b[4];
    auto fetch = [&](int p) {
        for (int i = 0; i < 4; i++) {
            next_a[i] = at(a, m, k, r0 + t / 8 + 32 * i, p + t % 8);
            next_b[i] = at(b, k, n, p + t / 128 + 2 * i, c0 + t % 128);
        }
    };
    fetch(0);
    for (int p = 0; p < k; p += 8) {
        for (int i = 0; i < 4; i++) {
            as[t % 8][t / 8 + 32 * i] = next_a[i];
            bs[t / 128 + 2 * i][t % 128] = next_b[i];
        }
        __syncthreads();
        fetch(p + 8);
#pragma unroll
        for (int q = 0; q < 8; q++) {
            float4 a0 = *(float4 *)&as[q][ty], a1 = *(float4 *)&as[q][ty + 64];
            float4 b0 = *(float4 *)&bs[q][tx], b1 = *(float4 *)&bs[q][tx + 64];
            float u[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
            float v[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
            for (int i = 0; i < 64; i++)
                sum[i / 8][i % 8] += u[i / 8] * v[i % 8];
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 64; i++) {
        int row = r0 + ty + i / 32 * 64 + i / 8 % 4, column = c0 + tx + i % 8 / 4 * 64 + i % 4;
        if (row < m && column < n)
            c[(size_t)row * n + column] = sum[i / 8][i % 8];
    }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m && n)
        gemm<<<dim3((n + 127) / 128, (m + 127) / 128), 256>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
