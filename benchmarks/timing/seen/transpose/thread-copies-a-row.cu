/* Each thread walks along one row of the input, and writes it as a column. */
#include <cuda_runtime.h>

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    for (int column = 0; column < columns; column++)
        out[(size_t)column * rows + row] = in[(size_t)row * columns + column];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    transpose_kernel<<<(rows + 63) / 64, 64>>>(in, out, rows, columns);
    return cudaGetLastError();
}
