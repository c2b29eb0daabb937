/* A thread for each pixel, which skips the exponential when a star is too far away to matter. */
#include <cuda_runtime.h>

struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star sky[64];

__global__ void render_kernel(int count, float *image, int width, int height) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float light = 0.0f;
    for (int s = 0; s < count; s++) {
        float dx = x - sky[s].x, dy = y - sky[s].y;
        float power = 0.5f * sky[s].sharpness * (dx * dx + dy * dy);
        if (power < 30.0f)
            light += sky[s].brightness * expf(-power);
    }
    image[(size_t)y * width + x] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * sizeof(Star));
    render_kernel<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(star_count, image,
                                                                                 width, height);
    return cudaGetLastError();
}
