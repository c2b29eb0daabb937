/* Patches of 2 x 2 adjacent elements, loaded straight from global memory. */
#include <cuda_runtime.h>

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int row = 2 * (blockIdx.y * blockDim.y + threadIdx.y),
        column = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (row >= m || column >= n)
        return;
    bool below = row + 1 < m, right = column + 1 < n;
    float s00 = 0.0f, s01 = 0.0f, s10 = 0.0f, s11 = 0.0f;
    for (int p = 0; p < k; p++) {
        float a0 = a[row * k + p], a1 = below ? a[(row + 1) * k + p] : 0.0f;
        float b0 = b[p * n + column], b1 = right ? b[p * n + column + 1] : 0.0f;
        s00 += a0 * b0;
        s01 += a0 * b1;
        s10 += a1 * b0;
        s11 += a1 * b1;
    }
    float *corner = c + row * n + column;
    corner[0] = s00;
    if (right)
        corner[1] = s01;
    if (below)
        corner[n] = s10;
    if (below && right)
        corner[n + 1] = s11;
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    matmul_kernel<<<dim3((n + 63) / 64, (m + 15) / 16), dim3(32, 8)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
