// Rows of `a` are taken to be n long; tiles are refilled with no barrier; a patch has one guard for
// all its elements; and the steps along k are rounded down.

// expect: matmul_plain failed out-of-bounds@20
// expect: matmul_tiled failed shared-race
// expect: matmul_patches failed
// expect: matmul failed wrong-output
#include <cuda_runtime.h>

__device__ float at(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void plain_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (int p = 0; p < k; p++)
        sum += a[row * n + p] * b[p * n + column];
    c[row * n + column] = sum;
}

extern "C" cudaError_t matmul_plain(const float *a, const float *b, float *c, int m, int n, int k) {
    plain_kernel<<<dim3(n / 16 + 1, m / 16 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

template <bool ROUNDS_DOWN>
__global__ void tiled_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[16][16], b_tile[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int step = 0; step < (ROUNDS_DOWN ? k : k + 15) / 16; step++) {
        a_tile[y][x] = at(a, m, k, row, step * 16 + x);
        b_tile[y][x] = at(b, k, n, step * 16 + y, column);
        __syncthreads();
        for (int p = 0; p < 16; p++)
            sum += a_tile[y][p] * b_tile[p][x];
        if (ROUNDS_DOWN)
            __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

extern "C" cudaError_t matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    tiled_kernel<false><<<dim3(n / 16 + 1, m / 16 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void patch_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int row = blockIdx.y * 32 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
    float sums[4] = {};
    for (int p = 0; p < k; p++)
        for (int i = 0; i < 4; i++)
            sums[i] += at(a, m, k, row + i / 2 * 16, p) * at(b, k, n, p, column + i % 2 * 16);
    if (row < m && column < n)
        for (int i = 0; i < 4; i++)
            c[(row + i / 2 * 16) * n + column + i % 2 * 16] = sums[i];
}

extern "C" cudaError_t matmul_patches(const float *a, const float *b, float *c, int m, int n,
                                      int k) {
    patch_kernel<<<dim3(n / 32 + 1, m / 32 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    tiled_kernel<true><<<dim3(n / 16 + 1, m / 16 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
