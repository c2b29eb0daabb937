// Blocks of 16 x 16 threads compute 48 x 80 elements, in patches of 3 x 5 fed from shared tiles.
#include <cuda_runtime.h>

enum {
    SIDE = 16,
    DOWN = 3,
    ACROSS = 5,
    HEIGHT = SIDE * DOWN,
    WIDTH = SIDE * ACROSS
};

__device__ float at(const float *matrix, int rows, int columns, int row, int column) {
    if (row >= rows || column >= columns)
        return 0.0f;
    return matrix[(size_t)row * columns + column];
}

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float tile_a[HEIGHT][SIDE], tile_b[SIDE][WIDTH];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * HEIGHT + y, column = blockIdx.x * WIDTH + x;
    float sums[DOWN][ACROSS] = {};

    for (int step = 0; step < k; step += SIDE) {
        for (int i = 0; i < DOWN; i++)
            tile_a[y + i * SIDE][x] = at(a, m, k, row + i * SIDE, step + x);
        for (int j = 0; j < ACROSS; j++)
            tile_b[y][x + j * SIDE] = at(b, k, n, step + y, column + j * SIDE);
        __syncthreads();
        for (int p = 0; p < SIDE; p++)
            for (int i = 0; i < DOWN; i++)
                for (int j = 0; j < ACROSS; j++)
                    sums[i][j] += tile_a[y + i * SIDE][p] * tile_b[p][x + j * SIDE];
        __syncthreads();
    }

    for (int i = 0; i < DOWN; i++)
        for (int j = 0; j < ACROSS; j++)
            if (row + i * SIDE < m && column + j * SIDE < n)
                c[(size_t)(row + i * SIDE) * n + column + j * SIDE] = sums[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    dim3 grid((n + WIDTH - 1) / WIDTH, (m + HEIGHT - 1) / HEIGHT);
    product<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
