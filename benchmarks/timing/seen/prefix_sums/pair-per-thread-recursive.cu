// Scans tiles of 768 with two neighbouring values in each thread, and recurses on the totals.
#include <cuda_runtime.h>

enum {
    THREADS = 384,
    TILE = 2 * THREADS
};

__global__ void scan_pairs(const int *in, int *out, int *totals, size_t n) {
    __shared__ int warp_total[THREADS / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    size_t i = (size_t)blockIdx.x * TILE + 2 * threadIdx.x;
    int first = i < n ? in[i] : 0;
    int second = i + 1 < n ? in[i + 1] : 0;

    int upto = first + second;
    for (int d = 1; d < 32; d *= 2) {
        int behind = __shfl_up_sync(0xffffffff, upto, d);
        if (lane >= d)
            upto += behind;
    }
    if (lane == 31)
        warp_total[warp] = upto;
    __syncthreads();
    for (int w = 0; w < warp; w++)
        upto += warp_total[w];

    if (i < n)
        out[i] = upto - second;
    if (i + 1 < n)
        out[i + 1] = upto;
    if (threadIdx.x == THREADS - 1)
        totals[blockIdx.x] = upto;
}

// The first tile needs nothing, so block b serves tile b + 1.
__global__ void add_offsets(int *out, const int *totals, size_t n) {
    int offset = totals[blockIdx.x];
    size_t start = (size_t)(blockIdx.x + 1) * TILE;
    for (int j = threadIdx.x; j < TILE; j += THREADS)
        if (start + j < n)
            out[start + j] += offset;
}

static void scan(const int *in, int *out, int *work, size_t n) {
    unsigned tiles = (n + TILE - 1) / TILE;
    scan_pairs<<<tiles, THREADS>>>(in, out, work, n);
    if (tiles == 1)
        return;
    scan(work, work, work + tiles, tiles);
    add_offsets<<<tiles - 1, THREADS>>>(out, work, n);
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n > 0)
        scan(in, out, work, n);
    return cudaGetLastError();
}
