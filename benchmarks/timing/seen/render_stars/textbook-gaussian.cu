/* Writes the glow as a textbook Gaussian of distance over sigma, which costs two square roots and
 * two divisions for each pixel and star. */
#include <cuda_runtime.h>
#include <math.h>

struct Star {
    float x, y, sharpness, brightness;

    __device__ float glow(float px, float py) const {
        float distance = sqrtf((px - x) * (px - x) + (py - y) * (py - y));
        float sigma = 1.0f / sqrtf(sharpness);
        float z = distance / sigma;
        return brightness * expf(-z * z / 2.0f);
    }
};

__constant__ Star catalogue[64];

__global__ void render(int count, float *image, int width, int pixels) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= pixels)
        return;
    float total = 0.0f;
    for (int s = 0; s < count; s++)
        total += catalogue[s].glow(p % width, p / width);
    image[p] = total;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    int pixels = width * height;
    if (pixels == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(catalogue, stars, star_count * sizeof(Star));
    render<<<(pixels + 127) / 128, 128>>>(star_count, image, width, pixels);
    return cudaGetLastError();
}
