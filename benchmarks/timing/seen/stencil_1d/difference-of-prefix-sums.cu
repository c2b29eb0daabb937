/* Scans a tile of 1280 with warp shuffles, so that each window is the difference of two prefix
 * sums. The sums are unsigned, and may wrap. */
#include <cuda_runtime.h>

constexpr int THREADS = 256, ITEMS = 5, TILE = THREADS * ITEMS;

__global__ void windows(const int *in, int *out, long long n, int radius) {
    __shared__ unsigned prefix[TILE], warp_total[THREADS / 32];
    int t = threadIdx.x, lane = t % 32, warp = t / 32, owned = TILE - 2 * radius;
    long long base = (long long)blockIdx.x * owned;
    for (int k = 0; k < ITEMS; k++) {
        long long i = base - radius + k * THREADS + t;
        prefix[k * THREADS + t] = i >= 0 && i < n ? in[i] : 0;
    }
    __syncthreads();

    unsigned partial[ITEMS], mine = 0;
    for (int k = 0; k < ITEMS; k++)
        partial[k] = mine += prefix[t * ITEMS + k];
    unsigned scan = mine;
    for (int gap = 1; gap < 32; gap *= 2) {
        unsigned other = __shfl_up_sync(~0u, scan, gap);
        if (lane >= gap)
            scan += other;
    }
    if (lane == 31)
        warp_total[warp] = scan;
    __syncthreads();

    unsigned before = scan - mine;
    for (int w = 0; w < warp; w++)
        before += warp_total[w];
    for (int k = 0; k < ITEMS; k++)
        prefix[t * ITEMS + k] = before + partial[k];
    __syncthreads();

    for (int j = t; j < owned && base + j < n; j += THREADS)
        out[base + j] = prefix[j + 2 * radius] - (j > 0 ? prefix[j - 1] : 0);
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    int owned = TILE - 2 * radius;
    if (n > 0)
        windows<<<(n + owned - 1) / owned, THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
