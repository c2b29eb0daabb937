/* A thread for each cell of a 32 x 32 tile, whose rows are padded to 34 words. */
#include <cuda_runtime.h>

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[32][34];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    if (top + y < rows && left + x < columns)
        tile[x][y] = in[(size_t)(top + y) * columns + left + x];
    __syncthreads();
    if (left + y < columns && top + x < rows)
        out[(size_t)(left + y) * rows + top + x] = tile[y][x];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    transpose_kernel<<<dim3((columns + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(in, out, rows,
                                                                                    columns);
    return cudaGetLastError();
}
