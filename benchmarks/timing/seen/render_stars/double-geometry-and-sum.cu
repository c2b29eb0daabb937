// Distances and the running sum are doubles for safety; only the exponential is a float.
#include <cuda_runtime.h>

struct Star {
    float x, y, sharpness, brightness;
};
__constant__ Star all_stars[64];

__device__ double glow(const Star &s, double x, double y) {
    double d2 = (x - s.x) * (x - s.x) + (y - s.y) * (y - s.y);
    return s.brightness * expf(-0.5 * s.sharpness * d2);
}

__global__ void render(int count, float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        double sum = 0.0;
        for (int s = 0; s < count; s++)
            sum += glow(all_stars[s], x, y);
        image[y * width + x] = sum;
    }
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(all_stars, stars, star_count * sizeof(Star));
    render<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(star_count, image, width,
                                                                          height);
    return cudaGetLastError();
}
