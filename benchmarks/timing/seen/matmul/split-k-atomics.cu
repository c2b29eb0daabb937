/* Splits k into slices of 32, one for each block, which add their 4 x 4 patches to c with atomics.
 */
#include <cuda_runtime.h>

__global__ void slice_product(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[64][33], bs[32][64];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * 64, left = blockIdx.x * 64, k0 = blockIdx.z * 32;
    for (int i = 0; i < 64; i += 16)
        for (int p = 0; p < 32; p += 16) {
            int row = top + y + i, column = left + x + i;
            as[y + i][x + p] = row < m && k0 + x + p < k ? a[row * k + k0 + x + p] : 0;
            bs[y + p][x + i] = column < n && k0 + y + p < k ? b[(k0 + y + p) * n + column] : 0;
        }
    __syncthreads();
    float patch[4][4] = {};
    for (int p = 0; p < 32; p++)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                patch[i][j] += as[y + 16 * i][p] * bs[p][x + 16 * j];
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            int row = top + y + 16 * i, column = left + x + 16 * j;
            if (row < m && column < n)
                atomicAdd(&c[row * n + column], patch[i][j]);
        }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    cudaMemset(c, 0, sizeof(float) * m * n);
    dim3 grid((n + 63) / 64, (m + 63) / 64, (k + 31) / 32);
    if (k > 0)
        slice_product<<<grid, dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
