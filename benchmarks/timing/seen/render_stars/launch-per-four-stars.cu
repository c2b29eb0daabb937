// Paints the image in layers: each launch adds four stars to what is already there.
#include <cuda_runtime.h>

__constant__ float4 sky[64];

__global__ void add_layer(int first, int last, float *image, int width, int height) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float light = image[y * width + x];
    for (int s = first; s < last; s++) {
        float dx = x - sky[s].x, dy = y - sky[s].y;
        light += sky[s].w * expf(-0.5f * sky[s].z * (dx * dx + dy * dy));
    }
    image[y * width + x] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * 16);
    cudaMemset(image, 0, sizeof(float) * width * height);
    dim3 grid((width + 31) / 32, (height + 7) / 8);
    for (int s = 0; s < star_count; s += 4)
        add_layer<<<grid, dim3(32, 8)>>>(s, min(s + 4, star_count), image, width, height);
    return cudaGetLastError();
}
