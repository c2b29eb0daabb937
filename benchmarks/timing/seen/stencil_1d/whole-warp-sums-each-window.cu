/* Treats every window as a small reduction: a warp sums its 32 windows together, one at a time. */
#include <cuda_runtime.h>

enum {
    THREADS = 256
};

__device__ int warp_total(int value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffffu, value, distance);
    return value;
}

__global__ void stencil_kernel(const int *in, int *out, size_t n, int radius) {
    extern __shared__ int tile[];
    size_t start = (size_t)blockIdx.x * THREADS;
    for (int k = threadIdx.x; k < THREADS + 2 * radius; k += THREADS) {
        size_t shifted = start + k;
        tile[k] = shifted >= (size_t)radius && shifted - radius < n ? in[shifted - radius] : 0;
    }
    __syncthreads();

    int lane = threadIdx.x % 32, warp_start = threadIdx.x - lane;
    int result = 0;
    for (int owner = 0; owner < 32; owner++) {
        int part = 0;
        for (int k = lane; k <= 2 * radius; k += 32)
            part += tile[warp_start + owner + k];
        int total = warp_total(part);
        if (lane == owner)
            result = total;
    }
    if (start + threadIdx.x < n)
        out[start + threadIdx.x] = result;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    size_t tile_bytes = (THREADS + 2 * radius) * sizeof(int);
    stencil_kernel<<<(unsigned)((n + THREADS - 1) / THREADS), THREADS, tile_bytes>>>(in, out, n,
                                                                                     radius);
    return cudaGetLastError();
}
