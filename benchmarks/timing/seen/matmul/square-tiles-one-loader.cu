// Loads padded 64 x 64 tiles of both matrices with one helper, and sums 4 x 4 patches from them.
#include <cuda_runtime.h>

#define BLOCK 16
#define PATCH 4
#define TILE (BLOCK * PATCH)

typedef float Tile[TILE][TILE + 1];

__device__ void load_tile(Tile tile, const float *src, int rows, int cols, int row0, int col0) {
    for (int r = threadIdx.y; r < TILE; r += BLOCK) {
        for (int c = threadIdx.x; c < TILE; c += BLOCK) {
            bool inside = row0 + r < rows && col0 + c < cols;
            tile[r][c] = inside ? src[(size_t)(row0 + r) * cols + col0 + c] : 0.0f;
        }
    }
}

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ Tile as, bs;
    int row0 = blockIdx.y * TILE, col0 = blockIdx.x * TILE;
    float acc[PATCH * PATCH] = {0.0f};

    int steps = (k + TILE - 1) / TILE;
    for (int s = 0; s < steps; s++) {
        load_tile(as, a, m, k, row0, s * TILE);
        load_tile(bs, b, k, n, s * TILE, col0);
        __syncthreads();
        for (int p = 0; p < TILE; p++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++) {
                from_a[i] = as[threadIdx.y + BLOCK * i][p];
                from_b[i] = bs[p][threadIdx.x + BLOCK * i];
            }
            for (int e = 0; e < PATCH * PATCH; e++)
                acc[e] += from_a[e / PATCH] * from_b[e % PATCH];
        }
        __syncthreads();
    }

    for (int e = 0; e < PATCH * PATCH; e++) {
        int row = row0 + threadIdx.y + BLOCK * (e / PATCH);
        int col = col0 + threadIdx.x + BLOCK * (e % PATCH);
        if (row < m && col < n)
            c[(size_t)row * n + col] = acc[e];
    }
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    dim3 blocks((n + TILE - 1) / TILE, (m + TILE - 1) / TILE), threads(BLOCK, BLOCK);
    multiply<<<blocks, threads>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
