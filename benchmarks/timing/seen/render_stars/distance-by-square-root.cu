// Takes the true distance with sqrtf and squares it again, in a flat grid with four star arrays.
#include <cuda_runtime.h>

__constant__ float field[4][64];

__global__ void render(int count, float *image, int width, int pixels) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= pixels)
        return;
    float total = 0;
    for (int s = 0; s < count; s++) {
        float dx = p % width - field[0][s], dy = p / width - field[1][s];
        float distance = sqrtf(dx * dx + dy * dy);
        total += field[3][s] * expf(-field[2][s] * distance * distance / 2);
    }
    image[p] = total;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    int pixels = width * height;
    if (pixels == 0)
        return cudaSuccess;
    float host[4][64] = {};
    for (int i = 0; i < 4 * star_count; i++)
        host[i % 4][i / 4] = stars[i];
    cudaMemcpyToSymbol(field, host, sizeof host);
    render<<<(pixels + 255) / 256, 256>>>(star_count, image, width, pixels);
    return cudaGetLastError();
}
