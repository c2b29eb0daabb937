/* Blocks of 16 x 16 pixels; the glow is a method of Star, and the count is a constant too. */
#include <cuda_runtime.h>
#include <math.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

struct Star {
    float x, y, sharpness, brightness;

    __device__ float glow_at(int column, int row) const {
        float d2 = (column - x) * (column - x) + (row - y) * (row - y);
        return brightness * expf(-sharpness * d2 / 2);
    }
};

__constant__ Star all_stars[64];
__constant__ int stars_in_use;

__global__ void render_kernel(float *image, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < width && row < height) {
        float light = 0;
        for (const Star *star = all_stars; star != all_stars + stars_in_use; ++star)
            light += star->glow_at(column, row);
        image[(size_t)row * width + column] = light;
    }
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    CHECK(cudaMemcpyToSymbol(all_stars, stars, star_count * sizeof(Star)));
    CHECK(cudaMemcpyToSymbol(stars_in_use, &star_count, sizeof(int)));
    dim3 block(16, 16);
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    render_kernel<<<grid, block>>>(image, width, height);
    return cudaGetLastError();
}
