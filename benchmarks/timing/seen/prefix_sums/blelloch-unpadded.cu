/* Blelloch's up-sweep and down-sweep on tiles of 1,024, with no padding against bank conflicts,
 * and recursion for the tiles' totals. */
#include <cuda_runtime.h>

#define TILE 1024

__global__ void sweep(const int *in, int *out, int *totals, size_t n) {
    __shared__ int tree[TILE];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * TILE + 2 * t;
    int even = i < n ? in[i] : 0, odd = i + 1 < n ? in[i + 1] : 0;
    tree[2 * t] = even;
    tree[2 * t + 1] = odd;
    int offset = 1;
    for (int active = TILE / 2; active > 0; active /= 2, offset *= 2) {
        __syncthreads();
        if (t < active)
            tree[offset * (2 * t + 2) - 1] += tree[offset * (2 * t + 1) - 1];
    }
    if (t == 0) {
        totals[blockIdx.x] = tree[TILE - 1];
        tree[TILE - 1] = 0;
    }
    for (int active = 1; active < TILE; active *= 2) {
        offset /= 2;
        __syncthreads();
        if (t < active) {
            int left = offset * (2 * t + 1) - 1, right = left + offset;
            int saved = tree[left];
            tree[left] = tree[right];
            tree[right] += saved;
        }
    }
    __syncthreads();
    if (i < n)
        out[i] = tree[2 * t] + even;
    if (i + 1 < n)
        out[i + 1] = tree[2 * t + 1] + odd;
}

__global__ void add_offsets(int *out, const int *totals, size_t n) {
    size_t i = (size_t)(blockIdx.x + 1) * TILE + threadIdx.x;
    if (i < n)
        out[i] += totals[blockIdx.x];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned tiles = (n + TILE - 1) / TILE;
    sweep<<<tiles, TILE / 2>>>(in, out, work, n);
    if (tiles > 1) {
        cudaError_t status = prefix_sums(work, work, work + tiles, tiles);
        if (status != cudaSuccess)
            return status;
        add_offsets<<<tiles - 1, TILE>>>(out, work, n);
    }
    return cudaGetLastError();
}
