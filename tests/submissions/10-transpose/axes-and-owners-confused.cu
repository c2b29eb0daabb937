// The kernel's axes are swapped but not the grid's; totals are copied out with no barrier; rows of
// `out` are taken to be as long as those of `in`; and each block overwrites another's tile.

// expect: scale_columns failed wrong-output
// expect: running_totals failed shared-race@36
// expect: transpose failed out-of-bounds@51
// expect: transpose_in_place failed global-race
#include <cuda_runtime.h>

dim3 grid_for(int wide, int high, int side) {
    return dim3(wide / side + 1, high / side + 1);
}

__global__ void scale_kernel(const float *in, const float *factors, float *out, int rows,
                             int columns) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    if (x < columns && y < rows)
        out[y * columns + x] = in[y * columns + x] * factors[x];
}

extern "C" cudaError_t scale_columns(const float *in, const float *factors, float *out, int rows,
                                     int columns) {
    scale_kernel<<<grid_for(rows, columns, 32), dim3(32, 32)>>>(in, factors, out, rows, columns);
    return cudaGetLastError();
}

__global__ void totals_kernel(const int *in, int *out, int rows) {
    __shared__ int tile[64][33];
    int start = blockIdx.x * 64 * 32, count = min(64 * 32, rows * 32 - start), t = threadIdx.x;
    for (int i = t; i < count; i += 64)
        tile[i / 32][i % 32] = in[start + i];
    __syncthreads();
    for (int column = 1; column < 32 && t * 32 < count; column++)
        tile[t][column] += tile[t][column - 1];
    for (int i = t; i < count; i += 64)
        out[start + i] = tile[i / 32][i % 32];
}

extern "C" cudaError_t running_totals(const int *in, int *out, int rows) {
    totals_kernel<<<rows / 64 + 1, 64>>>(in, out, rows);
    return cudaGetLastError();
}

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[32][33];
    int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x, y = threadIdx.y;
    if (top + y < rows && left + x < columns)
        tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads();
    if (left + y < columns && top + x < rows)
        out[(left + y) * columns + top + x] = tile[x][y];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    transpose_kernel<<<grid_for(columns, rows, 32), dim3(32, 32)>>>(in, out, rows, columns);
    return cudaGetLastError();
}

extern "C" cudaError_t transpose_in_place(float *matrix, int n) {
    return transpose(matrix, matrix, n, n);
}
