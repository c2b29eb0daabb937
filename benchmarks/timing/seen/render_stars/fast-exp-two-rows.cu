/* The host folds -0.5 into the sharpness; each thread draws two rows with __expf, sharing dx. */
#include <cuda_runtime.h>

__constant__ float4 sky[64];
__global__ void kernel(int count, float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = 2 * blockIdx.y;
    if (x >= width)
        return;
    float upper = 0.0f, lower = 0.0f;
#pragma unroll 8
    for (int s = 0; s < count; s++) {
        float4 star = sky[s];
        float dx = x - star.x, dy0 = y - star.y, dy1 = y + 1 - star.y, dx2 = dx * dx;
        upper += star.w * __expf(star.z * (dx2 + dy0 * dy0));
        lower += star.w * __expf(star.z * (dx2 + dy1 * dy1));
    }
    image[(size_t)y * width + x] = upper;
    if (y + 1 < height)
        image[(size_t)(y + 1) * width + x] = lower;
}
extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    float4 folded[64];
    for (int s = 0; s < star_count; s++, stars += 4)
        folded[s] = make_float4(stars[0], stars[1], -0.5f * stars[2], stars[3]);
    cudaMemcpyToSymbol(sky, folded, star_count * sizeof(float4));
    dim3 grid((width + 127) / 128, (height + 1) / 2);
    kernel<<<grid, 128>>>(star_count, image, width, height);
    return cudaGetLastError();
}
