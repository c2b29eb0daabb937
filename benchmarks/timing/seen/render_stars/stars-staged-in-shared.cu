/* Copies the stars from constant to shared memory, and indexes the pixels with a flat grid. */
#include <cuda_runtime.h>

struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star sky[64];

__global__ void render_kernel(int count, float *image, int width, size_t pixels) {
    __shared__ Star near[64];
    if (threadIdx.x < count)
        near[threadIdx.x] = sky[threadIdx.x];
    __syncthreads();
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float x = i % width, y = i / width, light = 0.0f;
    for (int s = 0; s < count; s++) {
        float dx = x - near[s].x, dy = y - near[s].y;
        light += near[s].brightness * expf(-0.5f * near[s].sharpness * (dx * dx + dy * dy));
    }
    image[i] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    size_t pixels = (size_t)width * height;
    if (pixels == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * sizeof(Star));
    render_kernel<<<(pixels + 255) / 256, 256>>>(star_count, image, width, pixels);
    return cudaGetLastError();
}
