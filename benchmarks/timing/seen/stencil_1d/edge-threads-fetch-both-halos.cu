/* Blocks of 512: each thread loads its element, and the first `radius` threads load both halos. */
#include <cuda_runtime.h>

#define BLOCK 512

__global__ void stencil_kernel(const int *in, int *out, size_t n, int radius) {
    extern __shared__ int tile[];
    size_t g = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    int l = threadIdx.x + radius;

    tile[l] = g < n ? in[g] : 0;
    if ((int)threadIdx.x < radius) {
        tile[l - radius] = g >= (size_t)radius ? in[g - radius] : 0;
        tile[l + BLOCK] = g + BLOCK < n ? in[g + BLOCK] : 0;
    }
    __syncthreads();

    if (g < n) {
        int result = 0;
        for (int offset = -radius; offset <= radius; offset++)
            result += tile[l + offset];
        out[g] = result;
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    unsigned blocks = (unsigned)((n + BLOCK - 1) / BLOCK);
    stencil_kernel<<<blocks, BLOCK, (BLOCK + 2 * radius) * sizeof(int)>>>(in, out, n, radius);
    return cudaGetLastError();
}
