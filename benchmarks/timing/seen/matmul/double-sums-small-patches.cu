// Float tiles and adjacent 2 x 2 patches, but each product is widened and summed in a double.
#include <cuda_runtime.h>

__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[32][16], bs[16][32];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 32 + 2 * y, column = blockIdx.x * 32 + 2 * x;
    double sum[2][2] = {};
    for (int p = 0; p < k; p += 16) {
        for (int i = 0; i < 2; i++) {
            as[2 * y + i][x] = row + i < m && p + x < k ? a[(row + i) * k + p + x] : 0;
            bs[y][2 * x + i] = p + y < k && column + i < n ? b[(p + y) * n + column + i] : 0;
        }
        __syncthreads();
        for (int q = 0; q < 16; q++)
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 2; j++)
                    sum[i][j] += as[2 * y + i][q] * bs[q][2 * x + j];
        __syncthreads();
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (row + i < m && column + j < n)
                c[(row + i) * n + column + j] = sum[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    gemm<<<dim3((n + 31) / 32, (m + 31) / 32), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
