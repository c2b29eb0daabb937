/* Clears the image, then adds one star in each launch, with a block for each row. */
#include <cuda_runtime.h>

__constant__ float table[64][4];

__global__ void paint(int s, float *image, int width) {
    float *row = image + (size_t)blockIdx.x * width;
    float dy = blockIdx.x - table[s][1];
    for (int x = threadIdx.x; x < width; x += blockDim.x) {
        float dx = x - table[s][0];
        row[x] += table[s][3] * expf(-0.5f * table[s][2] * (dx * dx + dy * dy));
    }
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(table, stars, star_count * 4 * sizeof(float));
    cudaMemset(image, 0, sizeof(float) * width * height);
    for (int s = 0; s < star_count; s++)
        paint<<<height, 256>>>(s, image, width);
    return cudaGetLastError();
}
