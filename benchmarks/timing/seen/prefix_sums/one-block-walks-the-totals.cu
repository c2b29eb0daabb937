// Scans tiles of 512 by shuffles, walks their totals with one block and a carry, and adds them in.
#include <cuda_runtime.h>

#define TILE 512

__device__ int warp_inclusive(int x) {
    for (int back = 1; back <= 16; back <<= 1) {
        int y = __shfl_up_sync(0xffffffff, x, back);
        x += (threadIdx.x & 31) >= back ? y : 0;
    }
    return x;
}

// Leaves the block's total in sums[31].
__device__ int block_inclusive(int x, int *sums) {
    int warp = threadIdx.x >> 5;
    x = warp_inclusive(x);
    if ((threadIdx.x & 31) == 31)
        sums[warp] = x;
    __syncthreads();
    if (warp == 0)
        sums[threadIdx.x] = warp_inclusive(threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0);
    __syncthreads();
    return warp > 0 ? x + sums[warp - 1] : x;
}

__global__ void scan_tiles(const int *in, int *out, int *totals, size_t n) {
    __shared__ int sums[32];
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    int x = block_inclusive(i < n ? in[i] : 0, sums);
    if (i < n)
        out[i] = x;
    if (threadIdx.x == 0)
        totals[blockIdx.x] = sums[31];
}

__global__ void totals_to_offsets(int *totals, int tiles) {
    __shared__ int sums[32];
    int carry = 0;
    for (int base = 0; base < tiles; base += blockDim.x) {
        int i = base + threadIdx.x;
        int own = i < tiles ? totals[i] : 0;
        int x = block_inclusive(own, sums);
        if (i < tiles)
            totals[i] = carry + x - own;
        carry += sums[31];
        __syncthreads();
    }
}

__global__ void shift_tiles(int *out, const int *offsets, size_t n) {
    size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    if (i < n)
        out[i] += offsets[blockIdx.x];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    int tiles = (n + TILE - 1) / TILE;
    scan_tiles<<<tiles, TILE>>>(in, out, work, n);
    totals_to_offsets<<<1, 1024>>>(work, tiles);
    shift_tiles<<<tiles, TILE>>>(out, work, n);
    return cudaGetLastError();
}
