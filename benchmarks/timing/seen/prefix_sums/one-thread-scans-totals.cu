/* Scans tiles of 512 with shuffles, and leaves all the tiles' totals to a single thread. */
#include <cuda_runtime.h>

enum {
    TILE = 512
};

__global__ void scan_kernel(const int *in, int *out, int *totals, size_t n) {
    __shared__ int warp_totals[TILE / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? in[i] : 0;
    for (int d = 1; d < 32; d *= 2) {
        int earlier = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d)
            value += earlier;
    }
    if (lane == 31)
        warp_totals[warp] = value;
    __syncthreads();
    for (int w = 0; w < warp; w++)
        value += warp_totals[w];
    if (i < n)
        out[i] = value;
    if (threadIdx.x == TILE - 1)
        totals[blockIdx.x] = value;
}

__global__ void totals_kernel(int *totals, unsigned tiles) {
    for (unsigned k = 1; k < tiles; k++)
        totals[k] += totals[k - 1];
}

__global__ void add_kernel(int *out, const int *totals, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += totals[blockIdx.x - 1];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned tiles = (n + TILE - 1) / TILE;
    scan_kernel<<<tiles, TILE>>>(in, out, work, n);
    totals_kernel<<<1, 1>>>(work, tiles);
    add_kernel<<<tiles, TILE>>>(out, work, n);
    return cudaGetLastError();
}
