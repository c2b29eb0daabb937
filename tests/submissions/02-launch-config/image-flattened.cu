// A 1D grid, with x and y recovered by division.
// expect: shade_image passed full
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void shade_image_kernel(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % width, y = i / width;
    if (y < height)
        image[(size_t)y * width + x] *= x_gain[x] * y_gain[y];
}

extern "C" cudaError_t shade_image(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;

    shade_image_kernel<<<blocks_for(width * height, 96), 96>>>(image, x_gain, y_gain, width,
                                                               height);
    return cudaGetLastError();
}
