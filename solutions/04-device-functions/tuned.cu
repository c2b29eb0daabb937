/* Lab 04, tuned: `render_stars`. Par spends its time on an expf for each pixel and star.
 *
 * 1. Fewer of them. exp(dx^2 + dy^2) is exp(dx^2) * exp(dy^2), so a tile of 128 x 64 pixels needs
 *    only 128 + 64 for each star. They go in shared memory, which lab 05 teaches.
 * 2. What is left is one multiply-add for each pixel and star. A thread keeps 4 x 8 pixels in
 *    registers, so that 12 values from shared memory feed 32 multiply-adds. */
#include <cuda_runtime.h>

/* Makes a CUDA call and, if it fails, returns its error from the enclosing function. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

enum {
    MAX_STARS = 64,
    THREADS = 256,
    TILE_WIDTH = 128,
    TILE_HEIGHT = 64,
    COLUMNS = 4, /* of each thread */
    ROWS = 8
};

struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star sky[MAX_STARS];

__device__ float falloff(Star star, float distance) {
    return __expf(-0.5f * star.sharpness * distance * distance);
}

__global__ void render_kernel(int star_count, float *image, int width, int height) {
    /* Aligned, so that the compiler may fetch four at a time. */
    __shared__ __align__(16) float across[MAX_STARS][TILE_WIDTH], down[MAX_STARS][TILE_HEIGHT];
    int left = blockIdx.x * TILE_WIDTH, top = blockIdx.y * TILE_HEIGHT, t = threadIdx.x;
    for (int s = t / TILE_WIDTH, x = t % TILE_WIDTH; s < star_count; s += THREADS / TILE_WIDTH)
        across[s][x] = falloff(sky[s], left + x - sky[s].x);
    for (int s = t / TILE_HEIGHT, y = t % TILE_HEIGHT; s < star_count; s += THREADS / TILE_HEIGHT)
        down[s][y] = sky[s].brightness * falloff(sky[s], top + y - sky[s].y);
    __syncthreads(); /* read after write: each thread uses falloffs that others computed */

    int x = t % 32 * COLUMNS, y = t / 32 * ROWS;
    float light[ROWS][COLUMNS] = {};
#pragma unroll 4
    for (int s = 0; s < star_count; s++)
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                light[row][column] += down[s][y + row] * across[s][x + column];

#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        if (top + y + row >= height || left + x >= width)
            return;
        float *pixels = image + (size_t)(top + y + row) * width + left + x, *sums = light[row];
        if (width % COLUMNS == 0) { /* then every four pixels start at a multiple of 16 bytes */
            *(float4 *)pixels = make_float4(sums[0], sums[1], sums[2], sums[3]);
            continue;
        }
        for (int column = 0; column < COLUMNS; column++)
            if (left + x + column < width)
                pixels[column] = sums[column];
    }
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    /* So small a copy from pageable memory is staged at once, and the host need not wait. */
    CHECK(cudaMemcpyToSymbolAsync(sky, stars, star_count * sizeof(Star)));
    dim3 grid((width + TILE_WIDTH - 1) / TILE_WIDTH, (height + TILE_HEIGHT - 1) / TILE_HEIGHT);
    render_kernel<<<grid, THREADS>>>(star_count, image, width, height);
    return cudaGetLastError();
}
