/* Patches of 8 x 4 adjacent elements, over tiles of depth 8 that flat loops fill. */
#include <cuda_runtime.h>

__global__ void matmul_kernel(const float *__restrict__ a, const float *__restrict__ b,
                              float *__restrict__ c, int m, int n, int k) {
    __shared__ float a_turned[8][64], b_tile[8][64];
    int t = threadIdx.x, y = t / 16 * 8, x = t % 16 * 4, top = blockIdx.y * 64,
        left = blockIdx.x * 64;
    float sums[8][4] = {};
    for (int start = 0; start < k; start += 8) {
        for (int e = t; e < 512; e += 128) {
            int row = top + e / 8, p = start + e % 8;
            a_turned[e % 8][e / 8] = row < m && p < k ? a[(size_t)row * k + p] : 0.0f;
            int q = start + e / 64, column = left + e % 64;
            b_tile[e / 64][e % 64] = q < k && column < n ? b[(size_t)q * n + column] : 0.0f;
        }
        __syncthreads();
        for (int p = 0; p < 8; p++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += a_turned[p][y + i] * b_tile[p][x + j];
        __syncthreads();
    }
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++)
            if (top + y + i < m && left + x + j < n)
                c[(size_t)(top + y + i) * n + left + x + j] = sums[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    matmul_kernel<<<dim3((n + 63) / 64, (m + 63) / 64), 128>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
