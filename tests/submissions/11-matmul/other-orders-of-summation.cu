// Right: sums taken backwards in double, tiles of 8 with Kahan's correction, a column of eight
// elements for each thread, and a thread for each element in the timed part, which is slow.

// expect: matmul_plain passed full
// expect: matmul_tiled passed full
// expect: matmul_patches passed full
// expect: matmul passed slow
#include <cuda_runtime.h>

__device__ float at(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void backwards_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    for (int i = blockIdx.x * 100 + threadIdx.x; i < m * n; i += gridDim.x * 100) {
        double sum = 0;
        for (int p = k - 1; p >= 0; p--)
            sum += (double)a[i / n * k + p] * b[p * n + i % n];
        c[i] = sum;
    }
}

extern "C" cudaError_t matmul_plain(const float *a, const float *b, float *c, int m, int n, int k) {
    backwards_kernel<<<7, 100>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void kahan_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float tiles[2][8][8];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.x * 8 + y, column = blockIdx.y * 8 + x;
    float sum = 0, lost = 0;
    for (int start = 0; start < k; start += 8) {
        __syncthreads();
        tiles[0][y][x] = at(a, m, k, row, start + x);
        tiles[1][x][y] = at(b, k, n, start + y, column);
        __syncthreads();
        for (int p = 0; p < min(8, k - start); p++) {
            float term = tiles[0][y][p] * tiles[1][x][p] - lost, next = sum + term;
            lost = next - sum - term;
            sum = next;
        }
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

extern "C" cudaError_t matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    kahan_kernel<<<dim3(m / 8 + 1, n / 8 + 1), dim3(8, 8)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void column_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int top = blockIdx.y * 8, column = blockIdx.x * 64 + threadIdx.x;
    float sums[8] = {};
    for (int p = 0; p < k && column < n; p++) {
        float from_b = b[p * n + column];
        for (int i = 0; i < 8; i++)
            sums[i] += at(a, m, k, top + i, p) * from_b;
    }
    for (int i = 0; i < 8 && top + i < m && column < n; i++)
        c[(top + i) * n + column] = sums[i];
}

extern "C" cudaError_t matmul_patches(const float *a, const float *b, float *c, int m, int n,
                                      int k) {
    column_kernel<<<dim3(n / 64 + 1, m / 8 + 1), 64>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void plain_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    if (row < m && column < n) {
        float sum = 0;
        for (int p = 0; p < k; p++)
            sum += a[row * k + p] * b[p * n + column];
        c[row * n + column] = sum;
    }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    plain_kernel<<<dim3(n / 32 + 1, m / 8 + 1), dim3(32, 8)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
