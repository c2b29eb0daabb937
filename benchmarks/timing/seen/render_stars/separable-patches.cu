/* Column and row factors for a 64 x 64 patch go in shared memory; each thread accumulates 4 x 4
 * pixels. */
#include <cuda_runtime.h>

__constant__ float4 sky[64];
__global__ void kernel(int count, float *image, int width, int height) {
    __shared__ float across[64][64], down[64][64];
    int t = threadIdx.y * 16 + threadIdx.x, x0 = blockIdx.x * 64, y0 = blockIdx.y * 64;
    for (int s = t / 64, j = t % 64; s < count; s += 4) {
        float4 star = sky[s];
        float dx = x0 + j - star.x, dy = y0 + j - star.y;
        across[s][j] = expf(-0.5f * star.z * dx * dx);
        down[s][j] = star.w * expf(-0.5f * star.z * dy * dy);
    }
    __syncthreads();
    float sum[4][4] = {};
    for (int s = 0; s < count; s++)
        for (int r = 0; r < 4; r++)
            for (int c = 0; c < 4; c++)
                sum[r][c] += down[s][threadIdx.y * 4 + r] * across[s][threadIdx.x + 16 * c];
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++) {
            int x = x0 + threadIdx.x + 16 * c, y = y0 + threadIdx.y * 4 + r;
            if (x < width && y < height)
                image[(size_t)y * width + x] = sum[r][c];
        }
}
extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * sizeof(float4));
    dim3 block(16, 16), grid((width + 63) / 64, (height + 63) / 64);
    kernel<<<grid, block>>>(star_count, image, width, height);
    return cudaGetLastError();
}
