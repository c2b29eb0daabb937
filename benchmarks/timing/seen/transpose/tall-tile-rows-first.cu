/* Turns padded tiles of 128 x 32, with consecutive blocks going down the input. */
#include <cuda_runtime.h>

__global__ void transpose_kernel(const float *__restrict__ in, float *__restrict__ out, int rows,
                                 int columns) {
    __shared__ float tile[128][33];
    int x = threadIdx.x, top = blockIdx.x * 128, left = blockIdx.y * 32;
    for (int j = 0; j < 16; j++) {
        int y = threadIdx.y + 8 * j;
        if (top + y < rows && left + x < columns)
            tile[y][x] = in[(size_t)(top + y) * columns + left + x];
    }
    __syncthreads();
    for (int j = 0; j < 16; j++) {
        int column = threadIdx.y + 8 * (j / 4), row = x + 32 * (j % 4);
        if (left + column < columns && top + row < rows)
            out[(size_t)(left + column) * rows + top + row] = tile[row][column];
    }
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    transpose_kernel<<<dim3((rows + 127) / 128, (columns + 31) / 32), dim3(32, 8)>>>(in, out, rows,
                                                                                     columns);
    return cudaGetLastError();
}
