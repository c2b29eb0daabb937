/* Tiles of 64 x 64 x 16, and each of 128 threads keeps a strip of 16 rows in two columns. */
#include <cuda_runtime.h>

constexpr int BM = 64, BN = 64, BK = 16, STRIP = 16, THREADS = 128;

__global__ void strips(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[BM][BK], bs[BK][BN];
    int top = blockIdx.y * BM, left = blockIdx.x * BN;
    int x = threadIdx.x % 32, y = threadIdx.x / 32 * STRIP;
    float sums[STRIP][2] = {};
    for (int k0 = 0; k0 < k; k0 += BK) {
        for (int i = threadIdx.x; i < BM * BK; i += THREADS) {
            int r = top + i / BK, p = k0 + i % BK;
            as[i / BK][i % BK] = r < m && p < k ? a[r * k + p] : 0.0f;
        }
        for (int i = threadIdx.x; i < BK * BN; i += THREADS) {
            int p = k0 + i / BN, column = left + i % BN;
            bs[i / BN][i % BN] = p < k && column < n ? b[p * n + column] : 0.0f;
        }
        __syncthreads();
        for (int p = 0; p < BK; p++) {
            float b0 = bs[p][x], b1 = bs[p][x + 32];
            for (int r = 0; r < STRIP; r++) {
                sums[r][0] += as[y + r][p] * b0;
                sums[r][1] += as[y + r][p] * b1;
            }
        }
        __syncthreads();
    }
    for (int r = 0; r < STRIP; r++)
        for (int j = 0; j < 2; j++)
            if (top + y + r < m && left + x + 32 * j < n)
                c[(top + y + r) * n + left + x + 32 * j] = sums[r][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    strips<<<dim3((n + BN - 1) / BN, (m + BM - 1) / BM), THREADS>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
