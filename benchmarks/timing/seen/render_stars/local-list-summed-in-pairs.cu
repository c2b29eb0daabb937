/* Lists a pixel's glows in a local array, then adds them in pairs to limit the rounding error. */
#include <cuda_runtime.h>
#include <math.h>

enum {
    MAX_STARS = 64
};

struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star catalogue[MAX_STARS];

__device__ float pairwise_sum(float *terms, int count) {
    for (int gap = 1; gap < count; gap *= 2)
        for (int k = 0; k + gap < count; k += 2 * gap)
            terms[k] += terms[k + gap];
    return terms[0];
}

__global__ void render_kernel(int star_count, float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float glows[MAX_STARS];
    for (int s = 0; s < star_count; s++) {
        Star star = catalogue[s];
        float dx = x - star.x, dy = y - star.y;
        glows[s] = star.brightness * expf(-0.5f * star.sharpness * (dx * dx + dy * dy));
    }
    image[(size_t)y * width + x] = pairwise_sum(glows, star_count);
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaError_t status = cudaMemcpyToSymbol(catalogue, stars, star_count * sizeof(Star));
    if (status != cudaSuccess)
        return status;
    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    render_kernel<<<grid, block>>>(star_count, image, width, height);
    return cudaGetLastError();
}
