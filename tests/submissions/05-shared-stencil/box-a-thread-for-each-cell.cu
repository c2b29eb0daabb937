// The block is as large as the tile, and the threads of the halo only load.
// expect: stencil_2d passed full
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

enum {
    BOX_RADIUS = 2,
    BLOCK_SIDE = 16,
    TILE_SIDE = BLOCK_SIDE + 2 * BOX_RADIUS
};

__global__ void box_kernel(const int *in, int *out, int width, int height) {
    __shared__ int tile[TILE_SIDE][TILE_SIDE];
    int x = blockIdx.x * BLOCK_SIDE + threadIdx.x - BOX_RADIUS,
        y = blockIdx.y * BLOCK_SIDE + threadIdx.y - BOX_RADIUS;
    bool inside = x >= 0 && x < width && y >= 0 && y < height;
    tile[threadIdx.y][threadIdx.x] = inside ? in[y * width + x] : 0;
    __syncthreads();
    if (!inside || threadIdx.x - BOX_RADIUS >= BLOCK_SIDE || threadIdx.y - BOX_RADIUS >= BLOCK_SIDE)
        return;
    int sum = 0;
    for (int k = 0; k < 25; k++)
        sum += tile[threadIdx.y - 2 + k / 5][threadIdx.x - 2 + k % 5];
    out[y * width + x] = sum;
}

extern "C" cudaError_t stencil_2d(const int *in, int *out, int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    dim3 block(TILE_SIDE, TILE_SIDE);
    dim3 grid(blocks_for(width, BLOCK_SIDE), blocks_for(height, BLOCK_SIDE));
    box_kernel<<<grid, block>>>(in, out, width, height);
    return cudaGetLastError();
}
