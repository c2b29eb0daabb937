/* Gives each warp private bins, but only 64 of them to save shared memory, and so reads the whole
 * input in each of four launches. */
#include <cuda_runtime.h>

enum {
    WARPS = 8,
    RANGE = 64
};

__global__ void count_range(const unsigned char *bytes, unsigned *bins, size_t n, unsigned first) {
    __shared__ unsigned counts[WARPS][RANGE];
    unsigned *mine = counts[threadIdx.y];
    mine[threadIdx.x] = mine[threadIdx.x + 32] = 0;
    __syncwarp();
    unsigned t = threadIdx.y * 32 + threadIdx.x;
    for (size_t i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256) {
        unsigned bin = bytes[i] - first;
        if (bin < RANGE)
            atomicAdd(&mine[bin], 1u);
    }
    __syncthreads();
    if (t < RANGE) {
        unsigned total = 0;
        for (int w = 0; w < WARPS; w++)
            total += counts[w][t];
        atomicAdd(&bins[first + t], total);
    }
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    unsigned blocks = n < 2000 * 256 ? n / 256 + 1 : 2000;
    for (unsigned first = 0; first < 256; first += RANGE)
        count_range<<<blocks, dim3(32, WARPS)>>>(bytes, bins, n, first);
    return cudaGetLastError();
}
