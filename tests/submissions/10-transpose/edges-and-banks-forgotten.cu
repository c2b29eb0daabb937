// Only the row is guarded; threads with no row of their own leave before copying; the store is
// guarded as the load was; and a pair of 16 x 16 tiles has no spare column.

// expect: scale_columns failed out-of-bounds@19
// expect: running_totals failed wrong-output
// expect: transpose failed out-of-bounds@55
// expect: transpose_in_place failed broken-rule@74
// expect: says bank conflicts wasted 7.4 passes
#include <cuda_runtime.h>

dim3 grid_for(int wide, int high, int side) {
    return dim3(wide / side + 1, high / side + 1);
}

__global__ void scale_kernel(const float *in, const float *factors, float *out, int rows,
                             int columns) {
    int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row < rows)
        out[row * columns + column] = factors[column] * in[row * columns + column];
}

extern "C" cudaError_t scale_columns(const float *in, const float *factors, float *out, int rows,
                                     int columns) {
    scale_kernel<<<grid_for(columns, rows, 16), dim3(16, 16)>>>(in, factors, out, rows, columns);
    return cudaGetLastError();
}

__global__ void totals_kernel(const int *in, int *out, int rows) {
    __shared__ int tile[128 * 33];
    int start = blockIdx.x * 128 * 32, t = threadIdx.x;
    if (blockIdx.x * 128 + t >= rows)
        return;
    for (int i = t; i < 128 * 32 && start + i < rows * 32; i += 128)
        tile[i + i / 32] = in[start + i];
    __syncthreads();
    for (int i = 33 * t + 1; i < 33 * t + 32; i++)
        tile[i] += tile[i - 1];
    __syncthreads();
    for (int i = t; i < 128 * 32 && start + i < rows * 32; i += 128)
        out[start + i] = tile[i + i / 32];
}

extern "C" cudaError_t running_totals(const int *in, int *out, int rows) {
    totals_kernel<<<rows / 128 + 1, 128>>>(in, out, rows);
    return cudaGetLastError();
}

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[16][17];
    int top = blockIdx.y * 16, left = blockIdx.x * 16, x = threadIdx.x, y = threadIdx.y;
    if (top + y >= rows || left + x >= columns)
        return;
    tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads();
    out[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    transpose_kernel<<<grid_for(columns, rows, 16), dim3(16, 16)>>>(in, out, rows, columns);
    return cudaGetLastError();
}

__global__ void swap_kernel(float *matrix, int n) {
    __shared__ float upper[16][16], lower[16][16];
    int top = blockIdx.y * 16, left = blockIdx.x * 16, x = threadIdx.x, y = threadIdx.y;
    bool in_upper = top <= left && top + y < n && left + x < n;
    bool in_lower = top <= left && left + y < n && top + x < n;
    if (in_upper)
        upper[y][x] = matrix[(top + y) * n + left + x];
    if (in_lower)
        lower[y][x] = matrix[(left + y) * n + top + x];
    __syncthreads();
    if (in_upper)
        matrix[(top + y) * n + left + x] = lower[x][y];
    if (in_lower)
        matrix[(left + y) * n + top + x] = upper[x][y];
}

extern "C" cudaError_t transpose_in_place(float *matrix, int n) {
    swap_kernel<<<grid_for(n, n, 16), dim3(16, 16)>>>(matrix, n);
    return cudaGetLastError();
}
