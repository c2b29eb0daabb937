// Each star is padded to 32 bytes, and the loop over them is kept rolled.
#include <cuda_runtime.h>

struct Star {
    float x, y, k, brightness, padding[4];
};
__constant__ Star table[64];

__global__ void render(int count, float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float light = 0;
#pragma unroll 1
    for (int s = 0; s < count; s++) {
        float dx = x - table[s].x, dy = y - table[s].y;
        light += table[s].brightness * exp2f(table[s].k * (dx * dx + dy * dy));
    }
    image[(size_t)y * width + x] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    Star padded[64];
    for (int s = 0; s < star_count; s++, stars += 4)
        padded[s] = {stars[0], stars[1], -0.72134752f * stars[2], stars[3], {}};
    cudaMemcpyToSymbol(table, padded, star_count * sizeof(Star));
    render<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(star_count, image, width,
                                                                       height);
    return cudaGetLastError();
}
