/* Copies one element for each thread in blocks of 16 x 16, with scattered stores. */
#include <cuda_runtime.h>

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row < rows && column < columns)
        out[(size_t)column * rows + row] = in[(size_t)row * columns + column];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    transpose_kernel<<<dim3((columns + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>(in, out, rows,
                                                                                    columns);
    return cudaGetLastError();
}
