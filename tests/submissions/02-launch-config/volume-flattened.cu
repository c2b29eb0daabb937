// One 1D grid-stride loop over all the voxels.
// expect: shade_volume passed full
#include <cuda_runtime.h>

__global__ void shade_volume_kernel(float *volume, const float *x_gain, const float *y_gain,
                                    const float *z_gain, int width, int height, int depth) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < width * height * depth;
         i += gridDim.x * blockDim.x)
        volume[i] =
            volume[i] * z_gain[i / width / height] * y_gain[i / width % height] * x_gain[i % width];
}

extern "C" cudaError_t shade_volume(float *volume, const float *x_gain, const float *y_gain,
                                    const float *z_gain, int width, int height, int depth,
                                    unsigned grid_limit) {
    if (width == 0 || height == 0 || depth == 0)
        return cudaSuccess;

    shade_volume_kernel<<<grid_limit, 64>>>(volume, x_gain, y_gain, z_gain, width, height, depth);
    return cudaGetLastError();
}
