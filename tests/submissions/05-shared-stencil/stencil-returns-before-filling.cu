// Threads past the end leave before they have put zeros in their cells.
// expect: stencil_1d failed uninitialized-read
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    __shared__ int tile[256 + 2 * 64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int cell = threadIdx.x + radius;
    tile[cell] = i < n ? in[i] : 0;
    if (threadIdx.x < radius) {
        tile[cell - radius] = i >= radius ? in[i - radius] : 0;
        tile[cell + 256] = i + 256 < n ? in[i + 256] : 0;
    }
    __syncthreads();
    int sum = 0;
    for (int d = -radius; d <= radius; d++)
        sum += tile[cell + d];
    if (i < n)
        out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<blocks_for(n, 256), 256>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
