/* Four lanes share the stars of a pixel and add up by shuffle, so a warp reads four constant
 * addresses at once. */
#include <cuda_runtime.h>

__constant__ float sky[64][4];
__global__ void kernel(int count, float *image, int width) {
    int x = blockIdx.x * 64 + threadIdx.x / 4, y = blockIdx.y, part = threadIdx.x % 4;
    float sum = 0.0f;
    for (int s = part; s < count; s += 4) {
        float dx = x - sky[s][0], dy = y - sky[s][1];
        sum += sky[s][3] * expf(-0.5f * sky[s][2] * (dx * dx + dy * dy));
    }
    sum += __shfl_xor_sync(~0u, sum, 1);
    sum += __shfl_xor_sync(~0u, sum, 2);
    if (part == 0 && x < width)
        image[(size_t)y * width + x] = sum;
}
extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * 4 * sizeof(float));
    dim3 grid((width + 63) / 64, height);
    kernel<<<grid, 256>>>(star_count, image, width);
    return cudaGetLastError();
}
