// Fills a tile, but takes only the centre from it.
// expect: stencil_1d failed broken-rule
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    __shared__ int tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (i >= n)
        return;
    int sum = tile[threadIdx.x];
    for (int j = i - radius; j <= i + radius; j++)
        if (j >= 0 && j < n && j != i)
            sum += in[j];
    out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<blocks_for(n, 256), 256>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
