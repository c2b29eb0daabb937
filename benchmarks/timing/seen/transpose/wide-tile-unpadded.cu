/* A 64 x 64 tile in dynamic shared memory, with no padding: it is filled down its columns, so every
 * store to it is a 32-way bank conflict. */
#include <cuda_runtime.h>

__global__ void transpose_tile(const float *in, float *out, int rows, int columns, int side) {
    extern __shared__ float tile[];
    int row0 = blockIdx.y * side, column0 = blockIdx.x * side, x = threadIdx.x;
    for (int y = threadIdx.y; y < side; y += blockDim.y)
        if (row0 + y < rows && column0 + x < columns)
            tile[x * side + y] = in[(size_t)(row0 + y) * columns + column0 + x];
    __syncthreads();
    for (int y = threadIdx.y; y < side; y += blockDim.y)
        if (column0 + y < columns && row0 + x < rows)
            out[(size_t)(column0 + y) * rows + row0 + x] = tile[y * side + x];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    const int side = 64;
    dim3 grid((columns + side - 1) / side, (rows + side - 1) / side);
    transpose_tile<<<grid, dim3(side, 8), side * side * sizeof(float)>>>(in, out, rows, columns,
                                                                         side);
    return cudaGetLastError();
}
