/* A block for each row, which adds each star's glow straight into the image. */
#include <cuda_runtime.h>

struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star sky[64];

__device__ void add_glow(const Star &star, int x, int y, float *pixel) {
    float dx = x - star.x, dy = y - star.y;
    *pixel += star.brightness / expf(star.sharpness * (dx * dx + dy * dy) / 2);
}

__global__ void render_kernel(int count, float *image, int width) {
    int y = blockIdx.x;
    for (int x = threadIdx.x; x < width; x += blockDim.x)
        for (int s = 0; s < count; s++)
            add_glow(sky[s], x, y, &image[(size_t)y * width + x]);
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * sizeof(Star));
    cudaMemset(image, 0, sizeof(float) * width * height);
    render_kernel<<<height, 128>>>(star_count, image, width);
    return cudaGetLastError();
}
