/* Patches of 8 x 8 from float4s, a transposed tile of a, and two shared buffers: the next tiles are
 * loaded into registers during the arithmetic, with one barrier a step. */
#include <cuda_runtime.h>

/* Four neighbours in a row, with zeros outside the matrix. */
__device__ __forceinline__ float4 load4(const float *matrix, int rows, int columns, int r, int c) {
    if (r >= rows || c >= columns)
        return make_float4(0, 0, 0, 0);
    const float *p = matrix + (size_t)r * columns + c;
    if (c + 3 < columns && (size_t)p % 16 == 0)
        return *(const float4 *)p;
    return make_float4(p[0], c + 1 < columns ? p[1] : 0, c + 2 < columns ? p[2] : 0,
                       c + 3 < columns ? p[3] : 0);
}

__global__ void __launch_bounds__(256, 2)
    sgemm(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int m,
          int n, int k) {
    __shared__ __align__(16) float as[2][8][132], bs[2][8][128];
    int t = threadIdx.x, top = blockIdx.y * 128, left = blockIdx.x * 128;
    int x = t % 16 * 4, y = t / 16 * 4;
    int ar = t / 2, ap = t % 2 * 4, bp = t / 32, bc = t % 32 * 4;
    float sums[8][8] = {};
    float4 next_a = load4(a, m, k, top + ar, ap), next_b = load4(b, k, n, bp, left + bc);
    for (int k0 = 0, s = 0; k0 < k; k0 += 8, s ^= 1) {
        as[s][ap][ar] = next_a.x;
        as[s][ap + 1][ar] = next_a.y;
        as[s][ap + 2][ar] = next_a.z;
        as[s][ap + 3][ar] = next_a.w;
        *(float4 *)&bs[s][bp][bc] = next_b;
        __syncthreads();
        next_a = load4(a, m, k, top + ar, k0 + 8 + ap);
        next_b = load4(b, k, n, k0 + 8 + bp, left + bc);
#pragma unroll
        for (int p = 0; p < 8; p++) {
            float4 a0 = *(float4 *)&as[s][p][y], a1 = *(float4 *)&as[s][p][y + 64];
            float4 b0 = *(float4 *)&bs[s][p][x], b1 = *(float4 *)&bs[s][p][x + 64];
            float u[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
            float v[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
            for (int i = 0; i < 64; i++)
                sums[i / 8][i % 8] += u[i / 8] * v[i % 8];
        }
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int row = top + y + i / 4 * 64 + i % 4, column = left + x + j / 4 * 64 + j % 4;
            if (row < m && column < n)
                c[(size_t)row * n + column] = sums[i][j];
        }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    sgemm<<<dim3((n + 127) / 128, (m + 127) / 128), 256>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
