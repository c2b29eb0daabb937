/* A block of one warp moves a whole padded tile, a row at a time. */
#include <cuda_runtime.h>

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[32][33];
    int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    int height = min(32, rows - top), width = min(32, columns - left);
    if (x < width)
        for (int y = 0; y < height; y++)
            tile[y][x] = in[(size_t)(top + y) * columns + left + x];
    __syncthreads();
    if (x < height)
        for (int y = 0; y < width; y++)
            out[(size_t)(left + y) * rows + top + x] = tile[x][y];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    transpose_kernel<<<dim3((columns + 31) / 32, (rows + 31) / 32), 32>>>(in, out, rows, columns);
    return cudaGetLastError();
}
