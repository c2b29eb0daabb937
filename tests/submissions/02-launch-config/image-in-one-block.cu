// One block walks the whole image.
// expect: shade_image failed broken-rule
#include <cuda_runtime.h>

__global__ void shade_image_kernel(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    for (int y = threadIdx.y; y < height; y += blockDim.y)
        for (int x = threadIdx.x; x < width; x += blockDim.x)
            image[(size_t)y * width + x] *= x_gain[x] * y_gain[y];
}

extern "C" cudaError_t shade_image(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;

    shade_image_kernel<<<1, dim3(32, 32)>>>(image, x_gain, y_gain, width, height);
    return cudaGetLastError();
}
