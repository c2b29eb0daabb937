/* A warp draws 64 x 16 pixels from column factors and shuffled row factors. */
#include <cuda_runtime.h>
#include <math.h>

constexpr int ROWS = 16, WARPS = 4;

/* x, y, sharpness and brightness, in that order. */
__constant__ float4 sky[64];

__device__ __forceinline__ float falloff(float distance, float sharpness) {
    return expf(-0.5f * sharpness * distance * distance);
}

__global__ void render_kernel(int star_count, float *image, int width, int height) {
    int lane = threadIdx.x;
    int x = blockIdx.x * 64 + lane;
    int top = (blockIdx.y * WARPS + threadIdx.y) * ROWS;
    float left[ROWS] = {}, right[ROWS] = {};
    for (int s = 0; s < star_count; s++) {
        float4 star = sky[s];
        float left_factor = falloff(x - star.x, star.z);
        float right_factor = falloff((x + 32) - star.x, star.z);
        float my_row = star.w * falloff((top + lane) - star.y, star.z);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            float row_factor = __shfl_sync(0xffffffffu, my_row, r);
            left[r] += row_factor * left_factor;
            right[r] += row_factor * right_factor;
        }
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        size_t at = (size_t)(top + r) * width + x;
        if (top + r < height && x < width)
            image[at] = left[r];
        if (top + r < height && x + 32 < width)
            image[at + 32] = right[r];
    }
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaError_t status = cudaMemcpyToSymbol(sky, stars, star_count * sizeof(float4));
    if (status != cudaSuccess)
        return status;
    dim3 grid((width + 63) / 64, (height + WARPS * ROWS - 1) / (WARPS * ROWS));
    render_kernel<<<grid, dim3(32, WARPS)>>>(star_count, image, width, height);
    return cudaGetLastError();
}
