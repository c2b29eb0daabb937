// Splits k into slices of 32 along grid z; each block adds its 4 x 4 patches to c atomically.
#include <cuda_runtime.h>

__global__ void slice(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[64][33], bs[32][64];
    int x = threadIdx.x, y = threadIdx.y;
    int r0 = blockIdx.y * 64, c0 = blockIdx.x * 64, p0 = blockIdx.z * 32;
    for (int i = y * 16 + x; i < 2048; i += 256) {
        int r = r0 + i / 32, p = p0 + i % 32;
        as[i / 32][i % 32] = r < m && p < k ? a[(size_t)r * k + p] : 0.0f;
        int q = p0 + i / 64, column = c0 + i % 64;
        bs[i / 64][i % 64] = q < k && column < n ? b[(size_t)q * n + column] : 0.0f;
    }
    __syncthreads();
    float sum[4][4] = {};
    for (int p = 0; p < 32; p++)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                sum[i][j] += as[y + 16 * i][p] * bs[p][x + 16 * j];
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            int r = r0 + y + 16 * i, column = c0 + x + 16 * j;
            if (r < m && column < n)
                atomicAdd(c + (size_t)r * n + column, sum[i][j]);
        }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    cudaMemsetAsync(c, 0, sizeof(float) * m * n);
    if (k)
        slice<<<dim3((n + 63) / 64, (m + 63) / 64, (k + 31) / 32), dim3(16, 16)>>>(a, b, c, m, n,
                                                                                   k);
    return cudaGetLastError();
}
