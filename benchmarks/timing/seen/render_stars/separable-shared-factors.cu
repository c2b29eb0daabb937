// A block tabulates row and column factors for its 64 x 64 pixels; threads sum 4 x 4 patches.
#include <cuda_runtime.h>

__constant__ float4 sky[64];

__global__ void render(int count, float *image, int width, int height) {
    __shared__ float across[64][64], down[64][64];
    int t = threadIdx.y * 16 + threadIdx.x, x0 = blockIdx.x * 64, y0 = blockIdx.y * 64;
    for (int s = t / 64; s < count; s += 4) {
        float4 star = sky[s];
        float dx = x0 + t % 64 - star.x, dy = y0 + t % 64 - star.y;
        across[s][t % 64] = expf(-0.5f * star.z * dx * dx);
        down[s][t % 64] = star.w * expf(-0.5f * star.z * dy * dy);
    }
    __syncthreads();
    float sum[4][4] = {};
    for (int s = 0; s < count; s++)
        for (int j = 0; j < 4; j++)
            for (int i = 0; i < 4; i++)
                sum[j][i] += down[s][threadIdx.y + 16 * j] * across[s][threadIdx.x + 16 * i];
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++) {
            int x = x0 + threadIdx.x + 16 * i, y = y0 + threadIdx.y + 16 * j;
            if (x < width && y < height)
                image[(size_t)y * width + x] = sum[j][i];
        }
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (!width || !height)
        return cudaSuccess;
    cudaError_t err = cudaMemcpyToSymbol(sky, stars, star_count * sizeof(float4));
    if (err != cudaSuccess)
        return err;
    render<<<dim3((width + 63) / 64, (height + 63) / 64), dim3(16, 16)>>>(star_count, image, width,
                                                                          height);
    return cudaGetLastError();
}
