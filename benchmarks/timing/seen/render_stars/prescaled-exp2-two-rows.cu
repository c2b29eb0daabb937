// The host folds -0.5 * log2(e) into the sharpness; each thread draws two rows with exp2f.
#include <cuda_runtime.h>

struct Star {
    float x, y, k, brightness;
};
__constant__ Star table[64];

__global__ void render(int count, float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = 2 * blockIdx.y;
    if (x >= width)
        return;
    float upper = 0, lower = 0;
#pragma unroll 4
    for (int s = 0; s < count; s++) {
        Star star = table[s];
        float dx = x - star.x, dy0 = y - star.y, dy1 = y + 1 - star.y;
        upper += star.brightness * exp2f(star.k * (dx * dx + dy0 * dy0));
        lower += star.brightness * exp2f(star.k * (dx * dx + dy1 * dy1));
    }
    image[(size_t)y * width + x] = upper;
    if (y + 1 < height)
        image[(size_t)(y + 1) * width + x] = lower;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    Star scaled[64];
    for (int s = 0; s < star_count; s++, stars += 4)
        scaled[s] = {stars[0], stars[1], -0.72134752f * stars[2], stars[3]};
    cudaMemcpyToSymbol(table, scaled, star_count * sizeof(Star));
    render<<<dim3((width + 127) / 128, (height + 1) / 2), 128>>>(star_count, image, width, height);
    return cudaGetLastError();
}
