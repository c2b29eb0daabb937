// The host folds the constants into each star, and the kernel uses exp2f.
// expect: render_stars passed full
#include <cuda_runtime.h>
#include <string.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

enum {
    MAX_STARS = 64
};

struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star sky[MAX_STARS];

__device__ float glow(Star star, float x, float y) {
    float dx = x - star.x, dy = y - star.y;
    return star.brightness * exp2f(star.sharpness * (dx * dx + dy * dy));
}

__global__ void render_kernel(int star_count, float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float light = 0.0f;
    for (int s = 0; s < star_count; s++)
        light += glow(sky[s], x, y);
    image[(size_t)y * width + x] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    Star scaled[MAX_STARS];
    memcpy(scaled, stars, star_count * sizeof(Star));
    for (int s = 0; s < star_count; s++)
        scaled[s].sharpness *= -0.5f * 1.44269504f;
    CHECK(cudaMemcpyToSymbol(sky, scaled, star_count * sizeof(Star)));
    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    render_kernel<<<grid, block>>>(star_count, image, width, height);
    return cudaGetLastError();
}
