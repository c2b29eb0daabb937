// Loads the halo's four edges, and puts zeros in its corners.
// expect: stencil_2d failed wrong-output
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
    int left = blockIdx.x * BLOCK_SIDE, top = blockIdx.y * BLOCK_SIDE;

    for (int row = threadIdx.y; row < TILE_SIDE; row += BLOCK_SIDE) {
        for (int column = threadIdx.x; column < TILE_SIDE; column += BLOCK_SIDE) {
            int x = left - BOX_RADIUS + column, y = top - BOX_RADIUS + row;
            bool inside = x >= 0 && x < width && y >= 0 && y < height;
            bool corner = (row < 2 || row >= 18) && (column < 2 || column >= 18);
            tile[row][column] = inside && !corner ? in[(size_t)y * width + x] : 0;
        }
    }
    __syncthreads();

    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int row = 0; row <= 2 * BOX_RADIUS; row++)
        for (int column = 0; column <= 2 * BOX_RADIUS; column++)
            sum += tile[threadIdx.y + row][threadIdx.x + column];
    out[(size_t)y * width + x] = sum;
}

extern "C" cudaError_t stencil_2d(const int *in, int *out, int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    dim3 grid(blocks_for(width, BLOCK_SIDE), blocks_for(height, BLOCK_SIDE));
    box_kernel<<<grid, block>>>(in, out, width, height);
    return cudaGetLastError();
}
