// Right: slices of k joined by atomics, factors shared by shuffles with no tile, and one template
// with a transposed tile of `a` and patches of neighbours, 2 x 2 and then 8 x 4.

// expect: matmul_plain passed full
// expect: matmul_tiled passed full
// expect: matmul_patches passed full
// expect: matmul passed full
#include <cuda_runtime.h>

__device__ float at(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void slice_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int i = blockIdx.x * 128 + threadIdx.x;
    if (i >= m * n)
        return;
    float sum = 0;
    for (int p = blockIdx.y; p < k; p += gridDim.y)
        sum += a[i / n * k + p] * b[p * n + i % n];
    atomicAdd(&c[i], sum);
}

extern "C" cudaError_t matmul_plain(const float *a, const float *b, float *c, int m, int n, int k) {
    cudaMemset(c, 0, sizeof(float) * m * n);
    slice_kernel<<<dim3(m * n / 128 + 1, 3), 128>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

__global__ void shuffle_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int top = blockIdx.y * 8, column = blockIdx.x * 32 + threadIdx.x;
    float sums[8] = {};
    for (int p = 0; p < k; p++) {
        float from_a = threadIdx.x < 8 ? at(a, m, k, top + threadIdx.x, p) : 0;
        float from_b = at(b, k, n, p, column);
        for (int i = 0; i < 8; i++)
            sums[i] += __shfl_sync(~0u, from_a, i) * from_b;
    }
    for (int i = 0; i < 8; i++)
        if (top + i < m && column < n)
            c[(top + i) * n + column] = sums[i];
}

extern "C" cudaError_t matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    shuffle_kernel<<<dim3((n + 31) / 32 + !n, m / 8 + 1), 32>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

template <int HIGH, int WIDE>
__global__ void patch_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ __align__(16) float a_tile[16][16 * HIGH + 4], b_tile[16][16 * WIDE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 16 * HIGH,
        left = blockIdx.x * 16 * WIDE;
    float sums[HIGH][WIDE] = {};
    for (int start = 0; start < k; start += 16) {
        for (int i = 0; i < 16 * HIGH; i += 16)
            a_tile[x][i + y] = at(a, m, k, top + i + y, start + x);
        for (int j = 0; j < 16 * WIDE; j += 16)
            b_tile[y][j + x] = at(b, k, n, start + y, left + j + x);
        __syncthreads();
        for (int p = 0; p < 16; p++)
            for (int i = 0; i < HIGH; i++)
                for (int j = 0; j < WIDE; j++)
                    sums[i][j] += a_tile[p][y * HIGH + i] * b_tile[p][x * WIDE + j];
        __syncthreads();
    }
    for (int i = 0; i < HIGH; i++)
        for (int j = 0; j < WIDE; j++)
            if (top + y * HIGH + i < m && left + x * WIDE + j < n)
                c[(top + y * HIGH + i) * n + left + x * WIDE + j] = sums[i][j];
}

template <int HIGH, int WIDE>
cudaError_t in_patches(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid((n - 1) / (16 * WIDE) + 1, (m - 1) / (16 * HIGH) + 1);
    patch_kernel<HIGH, WIDE><<<grid, dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

extern "C" cudaError_t matmul_patches(const float *a, const float *b, float *c, int m, int n,
                                      int k) {
    return in_patches<2, 2>(a, b, c, m, n, k);
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    return in_patches<8, 4>(a, b, c, m, n, k);
}
