/* Tabulates each star's column and row factors in global memory, then multiplies them. */
#include <cuda_runtime.h>

struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star sky[64];

/* A star's row of the table holds its column factors and then its row factors. */
__global__ void table_kernel(float *table, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= width + height)
        return;
    Star star = sky[blockIdx.y];
    float d = i < width ? i - star.x : i - width - star.y;
    float factor = expf(-0.5f * star.sharpness * d * d);
    table[(size_t)blockIdx.y * (width + height) + i] =
        i < width ? factor * star.brightness : factor;
}

__global__ void render_kernel(const float *table, int count, float *image, int width, int height) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float light = 0.0f;
    for (int s = 0; s < count; s++) {
        const float *row = table + (size_t)s * (width + height);
        light += row[x] * row[width + y];
    }
    image[(size_t)y * width + x] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    float *table;
    cudaError_t status = cudaMalloc(&table, sizeof(float) * star_count * (width + height));
    if (status != cudaSuccess)
        return status;
    cudaMemcpyToSymbol(sky, stars, star_count * sizeof(Star));
    table_kernel<<<dim3((width + height + 255) / 256, star_count), 256>>>(table, width, height);
    render_kernel<<<dim3((width + 31) / 32, (height + 7) / 8), dim3(32, 8)>>>(table, star_count,
                                                                              image, width, height);
    cudaFree(table);
    return cudaGetLastError();
}
