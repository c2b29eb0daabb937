// Only a is tiled; each thread owns four elements of one column and reads b from global memory.
#include <cuda_runtime.h>

__global__ void strips(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[4][128];
    int column = blockIdx.x * 128 + threadIdx.x, row = blockIdx.y * 4;
    float sum[4] = {0, 0, 0, 0};
    for (int p = 0; p < k; p += 128) {
        int depth = min(128, k - p);
        for (int i = 0; i < 4; i++)
            as[i][threadIdx.x] =
                row + i < m && threadIdx.x < depth ? a[(row + i) * k + p + threadIdx.x] : 0;
        __syncthreads();
        if (column < n)
            for (int q = 0; q < depth; q++) {
                float v = b[(p + q) * n + column];
                for (int i = 0; i < 4; i++)
                    sum[i] += as[i][q] * v;
            }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        if (row + i < m && column < n)
            c[(row + i) * n + column] = sum[i];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m > 0 && n > 0)
        strips<<<dim3((n + 127) / 128, (m + 3) / 4), 128>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
