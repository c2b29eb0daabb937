// Scans tiles in shared memory, then has every block add up all the earlier totals for itself.
#include <cuda_runtime.h>

const int TILE = 1024;

__global__ void scan_each_tile(const int *in, int *out, int *totals, size_t n) {
    __shared__ int data[TILE];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * TILE + t;
    data[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int d = 1; d < TILE; d *= 2) {
        int add = t >= d ? data[t - d] : 0;
        __syncthreads();
        data[t] += add;
        __syncthreads();
    }
    if (i < n)
        out[i] = data[t];
    if (t == TILE - 1)
        totals[blockIdx.x] = data[t];
}

__global__ void add_all_earlier(int *out, const int *totals, size_t n) {
    __shared__ int part[TILE];
    int t = threadIdx.x, before = 0;
    for (unsigned tile = t; tile < blockIdx.x; tile += TILE)
        before += totals[tile];
    part[t] = before;
    __syncthreads();
    for (int half = TILE / 2; half > 0; half /= 2) {
        if (t < half)
            part[t] += part[t + half];
        __syncthreads();
    }
    size_t i = (size_t)blockIdx.x * TILE + t;
    if (i < n)
        out[i] += part[0];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned tiles = (n + TILE - 1) / TILE;
    scan_each_tile<<<tiles, TILE>>>(in, out, work, n);
    add_all_earlier<<<tiles, TILE>>>(out, work, n);
    return cudaGetLastError();
}
