// Sums are added to whatever `c` held; threads outside `c` leave before they fill their cells; the
// grid's axes are the wrong way round; and tiles are loaded with no guard.

// expect: matmul_plain failed wrong-output
// expect: matmul_tiled failed wrong-output uninitialized-read
// expect: matmul_patches failed wrong-output
// expect: matmul failed out-of-bounds@71
#include <cuda_runtime.h>

__device__ float at(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void adding_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int i = blockIdx.x * 256 + threadIdx.x;
    for (int p = 0; p < k && i < m * n; p++)
        c[i] += a[i / n * k + p] * b[p * n + i % n];
}

extern "C" cudaError_t matmul_plain(const float *a, const float *b, float *c, int m, int n, int k) {
    adding_kernel<<<m * n / 256 + 1, 256>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void leaving_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float left[16][16], right[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (int start = 0; start < k; start += 16) {
        left[y][x] = at(a, m, k, row, start + x);
        right[y][x] = at(b, k, n, start + y, column);
        __syncthreads();
        for (int p = 0; p < 16; p++)
            sum += left[y][p] * right[p][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

extern "C" cudaError_t matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    leaving_kernel<<<dim3(n / 16 + 1, m / 16 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void strip_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
    float sums[4] = {};
    for (int p = 0; p < k; p++) {
        float from_a = at(a, m, k, row, p);
        for (int j = 0; j < 4; j++)
            sums[j] += from_a * at(b, k, n, p, column + 4 * j);
    }
    for (int j = 0; j < 4; j++)
        if (row < m && column + 4 * j < n)
            c[row * n + column + 4 * j] = sums[j];
}

extern "C" cudaError_t matmul_patches(const float *a, const float *b, float *c, int m, int n,
                                      int k) {
    strip_kernel<<<dim3(m / 16 + 1, n / 16 + 1), dim3(4, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void unguarded_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float left[32][32], right[32][32];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
    float sum = 0;
    for (int start = 0; start < k; start += 32) {
        left[y][x] = a[row * k + start + x];
        right[y][x] = at(b, k, n, start + y, column);
        __syncthreads();
        for (int p = 0; p < 32; p++)
            sum += left[y][p] * right[p][x];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    unguarded_kernel<<<dim3(n / 32 + 1, m / 32 + 1), dim3(32, 32)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
