// Numbers the padded tiles in a flat grid, and clips the loops of four warps to each tile's size.
#include <cuda_runtime.h>

constexpr int SIDE = 32, PITCH = SIDE + 1;

__device__ void fetch(float *tile, const float *corner, int stride, int height, int width) {
    if (threadIdx.x >= width)
        return;
    for (int r = threadIdx.y; r < height; r += blockDim.y)
        tile[r * PITCH + threadIdx.x] = corner[(size_t)r * stride + threadIdx.x];
}

__device__ void put_turned(const float *tile, float *corner, int stride, int height, int width) {
    if (threadIdx.x >= height)
        return;
    for (int c = threadIdx.y; c < width; c += blockDim.y)
        corner[(size_t)c * stride + threadIdx.x] = tile[threadIdx.x * PITCH + c];
}

__global__ void transpose_tiles(const float *in, float *out, int rows, int columns, int across) {
    __shared__ float tile[SIDE * PITCH];
    int top = blockIdx.x / across * SIDE, left = blockIdx.x % across * SIDE;
    int height = min(SIDE, rows - top), width = min(SIDE, columns - left);
    fetch(tile, in + (size_t)top * columns + left, columns, height, width);
    __syncthreads();
    put_turned(tile, out + (size_t)left * rows + top, rows, height, width);
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    int across = (columns + SIDE - 1) / SIDE, down = (rows + SIDE - 1) / SIDE;
    if (across * down > 0)
        transpose_tiles<<<across * down, dim3(SIDE, 4)>>>(in, out, rows, columns, across);
    return cudaGetLastError();
}
