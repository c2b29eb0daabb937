/* A swizzled 32 x 32 tile, moved by a one-dimensional block in a one-dimensional grid. */
#include <cuda_runtime.h>

__global__ void turn(const float *in, float *out, int rows, int columns, int across) {
    __shared__ float tile[32][32];
    int top = blockIdx.x / across * 32, left = blockIdx.x % across * 32;
    int x = threadIdx.x % 32;
    for (int y = threadIdx.x / 32; y < 32; y += blockDim.x / 32)
        if (top + y < rows && left + x < columns)
            tile[y][x ^ y] = in[(size_t)(top + y) * columns + left + x];
    __syncthreads();
    for (int y = threadIdx.x / 32; y < 32; y += blockDim.x / 32)
        if (left + y < columns && top + x < rows)
            out[(size_t)(left + y) * rows + top + x] = tile[x][x ^ y];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    int across = (columns + 31) / 32, down = (rows + 31) / 32;
    if (across > 0 && down > 0)
        turn<<<across * down, 256>>>(in, out, rows, columns, across);
    return cudaGetLastError();
}
