// Every thread loads its 25 pixels.
// expect: stencil_2d failed broken-rule@22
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
    int x = blockIdx.x * BLOCK_SIDE + threadIdx.x, y = blockIdx.y * BLOCK_SIDE + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int v = max(y - 2, 0); v <= min(y + 2, height - 1); v++)
        for (int u = max(x - 2, 0); u <= min(x + 2, width - 1); u++)
            sum += in[v * width + u];
    out[y * width + x] = sum;
}

extern "C" cudaError_t stencil_2d(const int *in, int *out, int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    dim3 grid(blocks_for(width, BLOCK_SIDE), blocks_for(height, BLOCK_SIDE));
    box_kernel<<<grid, block>>>(in, out, width, height);
    return cudaGetLastError();
}
