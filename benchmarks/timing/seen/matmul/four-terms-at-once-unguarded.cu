// Takes four terms at a time from float4 tiles for 8 x 8 patches, with no guards if all tiles fit.
#include <cuda_runtime.h>
#include <stdint.h>

constexpr int BM = 64, BN = 128, BK = 16, THREADS = 128;

template <bool FITS>
__device__ float4 quad(const float *matrix, int rows, int columns, int row, int column) {
    const float *p = matrix + (size_t)row * columns + column;
    if (FITS)
        return *reinterpret_cast<const float4 *>(p);
    int left = row < rows ? columns - column : 0;
    return make_float4(left > 0 ? p[0] : 0, left > 1 ? p[1] : 0, left > 2 ? p[2] : 0,
                       left > 3 ? p[3] : 0);
}

__device__ float4 add_scaled(float4 sum, float s, float4 v) {
    return make_float4(sum.x + s * v.x, sum.y + s * v.y, sum.z + s * v.z, sum.w + s * v.w);
}

template <bool FITS>
__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float4 as[BM][BK / 4], bs[BK][BN / 4];
    int t = threadIdx.x, x = t % 16, y = t / 16, top = blockIdx.y * BM, left = blockIdx.x * BN;
    float4 sums[8][2] = {};
    for (int k0 = 0; k0 < k; k0 += BK) {
        for (int r = 0; r < BM; r += 32)
            as[r + t / 4][t % 4] = quad<FITS>(a, m, k, top + r + t / 4, k0 + t % 4 * 4);
        for (int r = 0; r < BK; r += 4)
            bs[r + t / 32][t % 32] = quad<FITS>(b, k, n, k0 + r + t / 32, left + t % 32 * 4);
        __syncthreads();
#pragma unroll
        for (int q = 0; q < BK / 4; q++)
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float4 v = as[y + 8 * i][q];
                float terms[4] = {v.x, v.y, v.z, v.w};
                for (int p = 0; p < 4; p++)
                    for (int j = 0; j < 2; j++)
                        sums[i][j] = add_scaled(sums[i][j], terms[p], bs[4 * q + p][x + 16 * j]);
            }
        __syncthreads();
    }
#pragma unroll
    for (int e = 0; e < 16; e++) {
        int row = top + y + 8 * (e / 2), column = left + 4 * x + 64 * (e % 2);
        float4 v = sums[e / 2][e % 2];
        float *p = c + (size_t)row * n + column, parts[4] = {v.x, v.y, v.z, v.w};
        if (FITS)
            *reinterpret_cast<float4 *>(p) = v;
        else
            for (int j = 0; j < 4; j++)
                if (row < m && column + j < n)
                    p[j] = parts[j];
    }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    dim3 grid((n + BN - 1) / BN, (m + BM - 1) / BM);
    bool aligned = ((uintptr_t)a | (uintptr_t)b | (uintptr_t)c) % 16 == 0;
    if (aligned && m % BM == 0 && n % BN == 0 && k % BK == 0)
        gemm<true><<<grid, THREADS>>>(a, b, c, m, n, k);
    else
        gemm<false><<<grid, THREADS>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
