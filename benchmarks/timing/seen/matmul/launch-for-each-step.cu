// The host steps along k, and each launch adds the product of one pair of tiles to c.
#include <cuda_runtime.h>

const int TILE = 32;

__global__ void add_step(const float *a, const float *b, float *c, int m, int n, int k, int from) {
    __shared__ float left[TILE][TILE];
    __shared__ float right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty;
    int column = blockIdx.x * TILE + tx;

    left[ty][tx] = row < m && from + tx < k ? a[(size_t)row * k + from + tx] : 0.0f;
    right[ty][tx] = from + ty < k && column < n ? b[(size_t)(from + ty) * n + column] : 0.0f;
    __syncthreads();

    float part = 0.0f;
    for (int p = 0; p < TILE; p++)
        part += left[ty][p] * right[p][tx];
    if (row < m && column < n)
        c[(size_t)row * n + column] += part;
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    cudaError_t err = cudaMemset(c, 0, (size_t)m * n * sizeof(float));
    if (err != cudaSuccess)
        return err;
    dim3 block(TILE, TILE);
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    for (int from = 0; from < k; from += TILE)
        add_step<<<grid, block>>>(a, b, c, m, n, k, from);
    return cudaGetLastError();
}
