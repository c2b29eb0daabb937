// Each thread sums four adjacent windows from scratch, so its warp reads the tile at stride four.
#include <cuda_runtime.h>

__global__ void stencil(const int *in, int *out, int n, int radius) {
    __shared__ int tile[512 + 128];
    int start = blockIdx.x * 512;
    for (int j = threadIdx.x; j < 512 + 2 * radius; j += 128) {
        int i = start + j - radius;
        tile[j] = (i < 0 || i >= n) ? 0 : in[i];
    }
    __syncthreads();
    for (int j = 4 * threadIdx.x; j < 4 * threadIdx.x + 4 && start + j < n; j++) {
        int sum = 0;
        for (int d = -radius; d <= radius; d++)
            sum += tile[j + radius + d];
        out[start + j] = sum;
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n > 0)
        stencil<<<(n + 511) / 512, 128>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
