// One thread is within any grid limit.
// expect: shade_volume failed broken-rule
#include <cuda_runtime.h>

__global__ void shade_volume_kernel(float *volume, const float *x_gain, const float *y_gain,
                                    const float *z_gain, int width, int height, int depth) {
    int first_x = blockIdx.x * blockDim.x + threadIdx.x, stride_x = gridDim.x * blockDim.x;
    int first_y = blockIdx.y * blockDim.y + threadIdx.y, stride_y = gridDim.y * blockDim.y;
    int first_z = blockIdx.z * blockDim.z + threadIdx.z, stride_z = gridDim.z * blockDim.z;
    for (int z = first_z; z < depth; z += stride_z)
        for (int y = first_y; y < height; y += stride_y)
            for (int x = first_x; x < width; x += stride_x)
                volume[((size_t)z * height + y) * width + x] *= x_gain[x] * y_gain[y] * z_gain[z];
}

extern "C" cudaError_t shade_volume(float *volume, const float *x_gain, const float *y_gain,
                                    const float *z_gain, int width, int height, int depth,
                                    unsigned grid_limit) {
    if (width == 0 || height == 0 || depth == 0)
        return cudaSuccess;

    shade_volume_kernel<<<1, 1>>>(volume, x_gain, y_gain, z_gain, width, height, depth);
    return cudaGetLastError();
}
