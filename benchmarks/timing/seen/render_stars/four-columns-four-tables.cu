/* Keeps each field in a constant array of its own, and draws four adjacent pixels with __expf. */
#include <cuda_runtime.h>

__constant__ float star_x[64], star_y[64], falloff[64], brightness[64];

__global__ void render_kernel(int count, float *image, int width, int height) {
    int x = 4 * (blockIdx.x * blockDim.x + threadIdx.x), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float light[4] = {};
    for (int s = 0; s < count; s++) {
        float dy = y - star_y[s];
        for (int j = 0; j < 4; j++) {
            float dx = x + j - star_x[s];
            light[j] += brightness[s] * __expf(falloff[s] * (dx * dx + dy * dy));
        }
    }
    for (int j = 0; j < 4; j++)
        if (x + j < width)
            image[(size_t)y * width + x + j] = light[j];
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    float fields[4][64];
    for (int s = 0; s < star_count; s++) {
        for (int f = 0; f < 4; f++)
            fields[f][s] = stars[4 * s + f];
        fields[2][s] *= -0.5f;
    }
    size_t bytes = star_count * sizeof(float);
    cudaMemcpyToSymbol(star_x, fields[0], bytes);
    cudaMemcpyToSymbol(star_y, fields[1], bytes);
    cudaMemcpyToSymbol(falloff, fields[2], bytes);
    cudaMemcpyToSymbol(brightness, fields[3], bytes);
    render_kernel<<<dim3((width + 127) / 128, (height + 3) / 4), dim3(32, 4)>>>(star_count, image,
                                                                                width, height);
    return cudaGetLastError();
}
