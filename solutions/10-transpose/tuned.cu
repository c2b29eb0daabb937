/* Lab 10, tuned: `transpose`. It computes nothing, so a plain copy is the time to reach.
 *
 * 1. A thread moves eight elements, and starts all its loads before it uses any, so that many bytes
 *    are on their way at once.
 * 2. The tile is 64 wide, so rows are read and written in runs of 256 bytes.
 * 3. The grid has one axis, since the second could hold only 65535 rows of tiles. */
#include <cuda_runtime.h>

enum {
    TILE = 64,
    BLOCK_ROWS = 8,
    EACH = TILE / BLOCK_ROWS
};

__global__ void __launch_bounds__(TILE *BLOCK_ROWS)
    transpose_kernel(const float *__restrict__ in, float *__restrict__ out, int rows, int columns,
                     unsigned tiles_across) {
    __shared__ float tile[TILE][TILE + 1]; /* padded, so that a column lies in 32 different banks */
    int top = blockIdx.x / tiles_across * TILE, left = blockIdx.x % tiles_across * TILE;
    int x = threadIdx.x;

    float own[EACH];
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        int y = threadIdx.y + k * BLOCK_ROWS;
        own[k] =
            top + y < rows && left + x < columns ? in[(size_t)(top + y) * columns + left + x] : 0;
    }
#pragma unroll
    for (int k = 0; k < EACH; k++)
        tile[threadIdx.y + k * BLOCK_ROWS][x] = own[k];
    __syncthreads(); /* read after write: a column of the tile was filled by other threads */

#pragma unroll
    for (int k = 0; k < EACH; k++) {
        int y = threadIdx.y + k * BLOCK_ROWS;
        if (left + y < columns && top + x < rows)
            out[(size_t)(left + y) * rows + top + x] = tile[x][y];
    }
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    unsigned down = (rows - 1) / TILE + 1, across = (columns - 1) / TILE + 1;
    transpose_kernel<<<down * across, dim3(TILE, BLOCK_ROWS)>>>(in, out, rows, columns, across);
    return cudaGetLastError();
}
