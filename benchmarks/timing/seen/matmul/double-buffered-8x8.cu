// 128 x 128 blocks of 8 x 8 patches: two shared buffers, register prefetch and float4 shared reads.
#include <cuda_runtime.h>

__device__ float at(const float *p, int rows, int columns, int r, int c) {
    return r < rows && c < columns ? p[(size_t)r * columns + c] : 0.0f;
}

__global__ void __launch_bounds__(256, 2)
    gemm(const float *__restrict__ a, const float *__restrict__ b, float *c, int m, int n, int k) {
    __shared__ __align__(16) float as[2][8][132], bs[2][8][128];
    int t = threadIdx.x, tx = t % 16, ty = t / 16, r0 = blockIdx.y * 128, c0 = blockIdx.x * 128;
    float acc[8][8] = {}, na[4], nb[4];
    auto fetch = [&](int p) {
        for (int j = 0; j < 4; j++) {
            na[j] = at(a, m, k, r0 + t / 8 + 32 * j, p + t % 8);
            nb[j] = at(b, k, n, p + t / 32, c0 + t % 32 + 32 * j);
        }
    };
    fetch(0);
    for (int p = 0, s = 0; p < k; p += 8, s ^= 1) {
        for (int j = 0; j < 4; j++) {
            as[s][t % 8][t / 8 + 32 * j] = na[j];
            bs[s][t / 32][t % 32 + 32 * j] = nb[j];
        }
        __syncthreads();
        fetch(p + 8);
#pragma unroll
        for (int q = 0; q < 8; q++) {
            float4 a0 = *(float4 *)&as[s][q][ty * 4], a1 = *(float4 *)&as[s][q][64 + ty * 4];
            float4 b0 = *(float4 *)&bs[s][q][tx * 4], b1 = *(float4 *)&bs[s][q][64 + tx * 4];
            float x[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
            float y[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++)
                    acc[i][j] += x[i] * y[j];
        }
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int r = r0 + i / 4 * 64 + ty * 4 + i % 4, col = c0 + j / 4 * 64 + tx * 4 + j % 4;
            if (r < m && col < n)
                c[(size_t)r * n + col] = acc[i][j];
        }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m && n)
        gemm<<<dim3((n + 127) / 128, (m + 127) / 128), 256>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
