// A warp owns 16 rows, whose values of a are broadcast; each lane keeps a 16 x 4 patch. Steps
// of 32.
#include <cuda_runtime.h>

__device__ float at(const float *p, int rows, int columns, int r, int c) {
    return r < rows && c < columns ? p[(size_t)r * columns + c] : 0.0f;
}

__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[64][32], bs[32][128];
    int x = threadIdx.x, w = threadIdx.y, r0 = blockIdx.y * 64 + w * 16, c0 = blockIdx.x * 128 + x;
    float acc[16][4] = {};
    for (int p = 0; p < k; p += 32) {
        for (int i = 0; i < 16; i++)
            as[w * 16 + i][x] = at(a, m, k, r0 + i, p + x);
        for (int q = 0; q < 32; q++)
            bs[q][w * 32 + x] = at(b, k, n, p + q, c0 + w * 32);
        __syncthreads();
#pragma unroll 8
        for (int q = 0; q < 32; q++)
#pragma unroll
            for (int i = 0; i < 16; i++)
                for (int j = 0; j < 4; j++)
                    acc[i][j] = fmaf(as[w * 16 + i][q], bs[q][x + 32 * j], acc[i][j]);
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 16; i++)
        for (int j = 0; j < 4; j++)
            if (r0 + i < m && c0 + 32 * j < n)
                c[(size_t)(r0 + i) * n + c0 + 32 * j] = acc[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m && n)
        gemm<<<dim3((n + 127) / 128, (m + 63) / 64), dim3(32, 4)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
