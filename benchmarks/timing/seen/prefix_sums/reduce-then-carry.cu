/* Sums up to 1,024 segments, and then each block scans its segment tile by tile, with a carry that
 * starts from the totals of the earlier segments. */
#include <cuda_runtime.h>

enum {
    THREADS = 256
};

/* The block's inclusive scan of `value`. Every thread also gets the block's total. */
__device__ int block_scan(int value, int &total) {
    __shared__ int warps[THREADS / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (int d = 1; d < 32; d *= 2) {
        int before = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d)
            value += before;
    }
    if (lane == 31)
        warps[warp] = value;
    __syncthreads();
    total = 0;
    for (int w = 0; w < THREADS / 32; w++) {
        total += warps[w];
        if (w < warp)
            value += warps[w];
    }
    __syncthreads();
    return value;
}

__global__ void sum_segments(const int *in, int *totals, size_t n, size_t segment) {
    size_t begin = blockIdx.x * segment, end = min(begin + segment, n);
    int mine = 0, total;
    for (size_t i = begin + threadIdx.x; i < end; i += THREADS)
        mine += in[i];
    block_scan(mine, total);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

__global__ void scan_segments(const int *in, int *out, const int *totals, size_t n,
                              size_t segment) {
    size_t begin = blockIdx.x * segment, end = min(begin + segment, n);
    int mine = 0, carry, total;
    for (unsigned b = threadIdx.x; b < blockIdx.x; b += THREADS)
        mine += totals[b];
    block_scan(mine, carry);
    for (size_t tile = begin; tile < end; tile += THREADS) {
        size_t i = tile + threadIdx.x;
        int scanned = block_scan(i < end ? in[i] : 0, total);
        if (i < end)
            out[i] = carry + scanned;
        carry += total;
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t tiles = (n + THREADS - 1) / THREADS, segment = (tiles + 1023) / 1024 * THREADS;
    unsigned blocks = (n + segment - 1) / segment;
    sum_segments<<<blocks, THREADS>>>(in, work, n, segment);
    scan_segments<<<blocks, THREADS>>>(in, out, work, n, segment);
    return cudaGetLastError();
}
