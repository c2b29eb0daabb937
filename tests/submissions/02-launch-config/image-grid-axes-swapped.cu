// Sizes the grid's x from the height, which only a square image forgives.
// expect: shade_image failed wrong-output
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void shade_image_kernel(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        image[(size_t)y * width + x] *= x_gain[x] * y_gain[y];
}

extern "C" cudaError_t shade_image(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    dim3 block(32, 8);
    dim3 grid(blocks_for(height, block.x), blocks_for(width, block.y));
    shade_image_kernel<<<grid, block>>>(image, x_gain, y_gain, width, height);
    return cudaGetLastError();
}
