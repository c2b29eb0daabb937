// Splits k into slices of 64 over blockIdx.z; adjacent 4 x 4 patches are added to c with float
// atomics.
#include <cuda_runtime.h>

__device__ float at(const float *p, int rows, int columns, int r, int c) {
    return r < rows && c < columns ? p[(size_t)r * columns + c] : 0.0f;
}

__global__ void gemm(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[64][16], bs[16][64];
    int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4, r0 = blockIdx.y * 64, c0 = blockIdx.x * 64;
    int begin = blockIdx.z * 64, end = min(begin + 64, k);
    float acc[4][4] = {};
    for (int p = begin; p < end; p += 16) {
        for (int e = t; e < 1024; e += blockDim.x) {
            as[e / 16][e % 16] = at(a, m, k, r0 + e / 16, p + e % 16);
            bs[e / 64][e % 64] = at(b, k, n, p + e / 64, c0 + e % 64);
        }
        __syncthreads();
        for (int q = 0; q < 16; q++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    acc[i][j] += as[y + i][q] * bs[q][x + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            if (r0 + y + i < m && c0 + x + j < n)
                atomicAdd(&c[(size_t)(r0 + y + i) * n + c0 + x + j], acc[i][j]);
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    cudaMemsetAsync(c, 0, sizeof(float) * m * n);
    if (k)
        gemm<<<dim3((n + 63) / 64, (m + 63) / 64, (k + 63) / 64), 256>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
