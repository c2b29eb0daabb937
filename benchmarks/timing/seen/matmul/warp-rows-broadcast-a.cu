// A warp shares eight rows, so reads of a's tile are broadcasts; patches are 8 x 4, steps are 32.
#include <cuda_runtime.h>

template <int H, int W>
__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[8 * H][32], bs[32][32 * W];
    int x = threadIdx.x, y = threadIdx.y;
    int row = (blockIdx.y * 8 + y) * H, column = blockIdx.x * 32 * W + x;
    float sum[H][W] = {};
    for (int p = 0; p < k; p += 32) {
        for (int i = 0; i < H; i++)
            as[y * H + i][x] = row + i < m && p + x < k ? a[(row + i) * k + p + x] : 0;
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < W; j++) {
                int q = y + 8 * i;
                bs[q][x + 32 * j] =
                    p + q < k && column + 32 * j < n ? b[(p + q) * n + column + 32 * j] : 0;
            }
        __syncthreads();
#pragma unroll 8
        for (int q = 0; q < 32; q++)
            for (int i = 0; i < H; i++)
                for (int j = 0; j < W; j++)
                    sum[i][j] += as[y * H + i][q] * bs[q][x + 32 * j];
        __syncthreads();
    }
    for (int i = 0; i < H; i++)
        for (int j = 0; j < W; j++)
            if (row + i < m && column + 32 * j < n)
                c[(row + i) * n + column + 32 * j] = sum[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    gemm<8, 4><<<dim3((n + 127) / 128, (m + 63) / 64), dim3(32, 8)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
