// The tile holds only the block's own elements, and the halo is read where it lies.
// expect: stencil_1d passed
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    __shared__ int tile[1024];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int first = blockIdx.x * blockDim.x;
    if (i < n)
        tile[threadIdx.x] = in[i];
    __syncthreads();
    if (i >= n)
        return;
    int sum = 0;
    for (int j = max(i - radius, 0); j <= min(i + radius, n - 1); j++)
        sum += j >= first && j < first + 1024 ? tile[j - first] : in[j];
    out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<blocks_for(n, 1024), 1024>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
