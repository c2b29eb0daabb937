/* Scans tiles of 1024 by doubling between two shared buffers, and recurses on their totals. */
#include <cuda_runtime.h>

enum {
    TILE = 1024
};

__global__ void scan_kernel(const int *in, int *out, int *totals, size_t n) {
    __shared__ int buffer[2][TILE];
    int t = threadIdx.x, now = 0;
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    buffer[0][t] = i < n ? in[i] : 0;
    for (int d = 1; d < TILE; d *= 2, now ^= 1) {
        __syncthreads();
        buffer[now ^ 1][t] = buffer[now][t] + (t >= d ? buffer[now][t - d] : 0);
    }
    if (i < n)
        out[i] = buffer[now][t];
    if (t == TILE - 1)
        totals[blockIdx.x] = buffer[now][t];
}

__global__ void add_kernel(int *out, const int *totals, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x + TILE;
    if (i < n)
        out[i] += totals[blockIdx.x];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned tiles = (n + TILE - 1) / TILE;
    scan_kernel<<<tiles, TILE>>>(in, out, work, n);
    if (tiles > 1) {
        cudaError_t status = prefix_sums(work, work, work + tiles, tiles);
        if (status != cudaSuccess)
            return status;
        add_kernel<<<tiles - 1, TILE>>>(out, work, n);
    }
    return cudaGetLastError();
}
