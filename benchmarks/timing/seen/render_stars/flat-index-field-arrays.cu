/* A flat grid with a thread for each pixel; each field of the stars has its own constant array. */
#include <cuda_runtime.h>
#include <math.h>

const int MAX_STARS = 64;
const int THREADS = 256;

struct Sky {
    float x[MAX_STARS], y[MAX_STARS], sharpness[MAX_STARS], brightness[MAX_STARS];
};

__constant__ Sky sky;

__device__ float glow(int s, float x, float y) {
    float dx = x - sky.x[s];
    float dy = y - sky.y[s];
    return sky.brightness[s] * expf(-0.5f * sky.sharpness[s] * (dx * dx + dy * dy));
}

__global__ void render_kernel(int star_count, float *image, int width, size_t pixels) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    int x = (int)(i % width), y = (int)(i / width);
    float total = 0.0f;
    for (int s = 0; s < star_count; s++)
        total += glow(s, x, y);
    image[i] = total;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    size_t pixels = (size_t)width * height;
    if (pixels == 0)
        return cudaSuccess;
    Sky sky_h = {};
    for (int s = 0; s < star_count; s++) {
        sky_h.x[s] = stars[4 * s];
        sky_h.y[s] = stars[4 * s + 1];
        sky_h.sharpness[s] = stars[4 * s + 2];
        sky_h.brightness[s] = stars[4 * s + 3];
    }
    cudaError_t status = cudaMemcpyToSymbol(sky, &sky_h, sizeof sky_h);
    if (status != cudaSuccess)
        return status;
    render_kernel<<<(unsigned)((pixels + THREADS - 1) / THREADS), THREADS>>>(star_count, image,
                                                                             width, pixels);
    return cudaGetLastError();
}
