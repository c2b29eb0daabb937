/* Lab 11: matrix multiplication. Each part computes c = a times b, where a is m x k, b is k x n and
 * c is m x n; they differ in how much they load to do it. Matrices are row-major, every pointer is
 * a device pointer, and a part may return before its kernel has finished. */
#include <cuda_runtime.h>

/* A block has SIDE x SIDE threads. */
enum {
    SIDE = 16
};

/* Blocks that each cover side x side elements of c, with x along its rows. */
dim3 grid_for(int m, int n, int side) {
    return dim3((n + side - 1) / side, (m + side - 1) / side);
}

/* matrix[row][column], or 0 outside it: a term with a zero in it changes no sum. */
__device__ float element(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[(size_t)row * columns + column] : 0.0f;
}

/* ---- Part 1: a thread for each element of c. */

__global__ void plain_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int row = blockIdx.y * SIDE + threadIdx.y, column = blockIdx.x * SIDE + threadIdx.x;
    if (row >= m || column >= n)
        return;
    float sum = 0.0f;
    for (int p = 0; p < k; p++)
        sum += a[(size_t)row * k + p] * b[(size_t)p * n + column];
    c[(size_t)row * n + column] = sum;
}

extern "C" cudaError_t matmul_plain(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    plain_kernel<<<grid_for(m, n, SIDE), dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

/* ---- Part 2: a block shares what it loads. */

__global__ void tiled_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[SIDE][SIDE], b_tile[SIDE][SIDE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * SIDE + y, column = blockIdx.x * SIDE + x;

    /* A thread outside c stays to the end: the others need the cells that it fills. */
    float sum = 0.0f;
    for (int start = 0; start < k; start += SIDE) {
        a_tile[y][x] = element(a, m, k, row, start + x);
        b_tile[y][x] = element(b, k, n, start + y, column);
        __syncthreads(); /* read after write: others filled this thread's row and column */

        for (int p = 0; p < SIDE; p++)
            sum += a_tile[y][p] * b_tile[p][x];
        __syncthreads(); /* write after read: all are done with these tiles before the next come */
    }
    if (row < m && column < n)
        c[(size_t)row * n + column] = sum;
}

extern "C" cudaError_t matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    tiled_kernel<<<grid_for(m, n, SIDE), dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

/* ---- Part 3: a thread reuses what it loads. */

/* A thread computes a patch of PATCH x PATCH elements, so a block covers SPAN x SPAN. A patch's
 * rows and columns lie SIDE apart, which keeps neighbouring threads on neighbouring elements. */
enum {
    PATCH = 4,
    SPAN = SIDE * PATCH
};

/* PATCH * PATCH multiply-adds from 2 * PATCH values. The loops have fixed lengths, so the compiler
 * unrolls them and keeps all three arrays in registers. */
__device__ void add_products(float sums[PATCH][PATCH], const float from_a[PATCH],
                             const float from_b[PATCH]) {
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            sums[i][j] += from_a[i] * from_b[j];
}

/* `row` and `column` are those of the patch's first element. */
__device__ void store_patch(const float sums[PATCH][PATCH], float *c, int m, int n, int row,
                            int column) {
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            if (row + i * SIDE < m && column + j * SIDE < n)
                c[(size_t)(row + i * SIDE) * n + column + j * SIDE] = sums[i][j];
}

__global__ void patch_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int row = blockIdx.y * SPAN + threadIdx.y, column = blockIdx.x * SPAN + threadIdx.x;

    float sums[PATCH][PATCH] = {};
    for (int p = 0; p < k; p++) {
        float from_a[PATCH], from_b[PATCH];
        for (int i = 0; i < PATCH; i++) {
            from_a[i] = element(a, m, k, row + i * SIDE, p);
            from_b[i] = element(b, k, n, p, column + i * SIDE);
        }
        add_products(sums, from_a, from_b);
    }
    store_patch(sums, c, m, n, row, column);
}

extern "C" cudaError_t matmul_patches(const float *a, const float *b, float *c, int m, int n,
                                      int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    patch_kernel<<<grid_for(m, n, SPAN), dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

/* ---- Part 4: both at once. */

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[SPAN][SIDE], b_tile[SIDE][SPAN];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * SPAN + y, column = blockIdx.x * SPAN + x;

    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < k; start += SIDE) {
        for (int i = 0; i < PATCH; i++) {
            a_tile[y + i * SIDE][x] = element(a, m, k, row + i * SIDE, start + x);
            b_tile[y][x + i * SIDE] = element(b, k, n, start + y, column + i * SIDE);
        }
        __syncthreads(); /* read after write: others filled this patch's rows and columns */

        for (int p = 0; p < SIDE; p++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++) {
                from_a[i] = a_tile[y + i * SIDE][p];
                from_b[i] = b_tile[p][x + i * SIDE];
            }
            add_products(sums, from_a, from_b);
        }
        __syncthreads(); /* write after read: all are done with these tiles before the next come */
    }
    store_patch(sums, c, m, n, row, column);
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    matmul_kernel<<<grid_for(m, n, SPAN), dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
