/* Takes the distance with sqrtf and squares it again, on a flat grid that divides to find x and y.
 */
#include <cuda_runtime.h>

struct Star {
    float x, y, sharpness, brightness;
};
__constant__ Star sky[64];
__device__ float distance_to(const Star &star, float x, float y) {
    return sqrtf((x - star.x) * (x - star.x) + (y - star.y) * (y - star.y));
}
__global__ void kernel(int count, float *image, size_t width, size_t pixels) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    image[i] = 0.0f;
    for (int s = 0; s < count; s++) {
        float d = distance_to(sky[s], i % width, i / width);
        image[i] += sky[s].brightness * expf(-sky[s].sharpness * d * d / 2);
    }
}
extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    size_t pixels = (size_t)width * height;
    if (pixels == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * sizeof(Star));
    kernel<<<(pixels + 255) / 256, 256>>>(star_count, image, width, pixels);
    return cudaGetLastError();
}
