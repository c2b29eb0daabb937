// Float tiles, but the 2 x 4 patch is summed in double, so every value read from a tile is
// converted.
#include <cuda_runtime.h>

__device__ float at(const float *p, int rows, int columns, int r, int c) {
    return r < rows && c < columns ? p[(size_t)r * columns + c] : 0.0f;
}

__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[32][17], bs[16][64];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, col = blockIdx.x * 64 + x;
    double sum[2][4] = {};
    for (int p = 0; p < k; p += 16) {
        for (int i = 0; i < 2; i++)
            as[y + 16 * i][x] = at(a, m, k, row + 16 * i, p + x);
        for (int j = 0; j < 4; j++)
            bs[y][x + 16 * j] = at(b, k, n, p + y, col + 16 * j);
        __syncthreads();
        for (int q = 0; q < 16; q++)
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += (double)as[y + 16 * i][q] * bs[q][x + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 4; j++)
            if (row + 16 * i < m && col + 16 * j < n)
                c[(size_t)(row + 16 * i) * n + col + 16 * j] = sum[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m && n)
        gemm<<<dim3((n + 63) / 64, (m + 31) / 32), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
