// Stays within the limit by launching once for each slice.
// expect: shade_volume failed broken-rule
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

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
    dim3 block(32, 4, 2);
    dim3 grid;
    grid.x = min(blocks_for(width, block.x), grid_limit);
    grid.y = min(blocks_for(height, block.y), grid_limit);
    grid.z = min(blocks_for(depth, block.z), grid_limit);
    for (int z = 0; z < depth; z++)
        shade_volume_kernel<<<grid, block>>>(volume + z * width * height, x_gain, y_gain,
                                             z_gain + z, width, height, 1);
    return cudaGetLastError();
}
