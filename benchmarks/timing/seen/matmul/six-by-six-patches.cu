/* Patches of 6 x 6 whose elements lie 16 apart, over shared tiles of 96 x 16. */
#include <cuda_runtime.h>

enum {
    PATCH = 6,
    SPAN = 16 * PATCH
};

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[SPAN][16], b_tile[16][SPAN];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * SPAN + y,
        column = blockIdx.x * SPAN + x;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < k; start += 16) {
        for (int i = 0; i < PATCH; i++) {
            int r = row + 16 * i, q = column + 16 * i;
            a_tile[y + 16 * i][x] = r < m && start + x < k ? a[(size_t)r * k + start + x] : 0.0f;
            b_tile[y][x + 16 * i] = q < n && start + y < k ? b[(size_t)(start + y) * n + q] : 0.0f;
        }
        __syncthreads();
        for (int p = 0; p < 16; p++)
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] += a_tile[y + 16 * i][p] * b_tile[p][x + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            if (row + 16 * i < m && column + 16 * j < n)
                c[(size_t)(row + 16 * i) * n + column + 16 * j] = sums[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    matmul_kernel<<<dim3((n + SPAN - 1) / SPAN, (m + SPAN - 1) / SPAN), dim3(16, 16)>>>(a, b, c, m,
                                                                                        n, k);
    return cudaGetLastError();
}
