/* A block tabulates each star's column and row factors for a 32 x 32 tile in shared memory. Each
 * thread then sums their products for four pixels. */
#include <cuda_runtime.h>

constexpr int SIDE = 32, ROWS = 8;

__constant__ float4 sky[64]; /* x, y, sharpness, brightness */

__global__ void render_tile(int stars, float *image, int width, int height) {
    __shared__ float across[64][SIDE], down[64][SIDE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int x = blockIdx.x * SIDE + tx, top = blockIdx.y * SIDE;
    for (int s = ty; s < stars; s += ROWS) {
        float4 star = sky[s];
        float dx = x - star.x, dy = top + tx - star.y;
        across[s][tx] = star.w * expf(-0.5f * star.z * dx * dx);
        down[s][tx] = expf(-0.5f * star.z * dy * dy);
    }
    __syncthreads();
    float sum[4] = {};
    for (int s = 0; s < stars; s++)
        for (int k = 0; k < 4; k++)
            sum[k] += across[s][tx] * down[s][4 * ty + k];
    for (int k = 0; k < 4; k++) {
        int y = top + 4 * ty + k;
        if (x < width && y < height)
            image[(size_t)y * width + x] = sum[k];
    }
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaError_t status = cudaMemcpyToSymbol(sky, stars, star_count * sizeof(float4));
    if (status != cudaSuccess)
        return status;
    dim3 grid((width + SIDE - 1) / SIDE, (height + SIDE - 1) / SIDE);
    render_tile<<<grid, dim3(SIDE, ROWS)>>>(star_count, image, width, height);
    return cudaGetLastError();
}
