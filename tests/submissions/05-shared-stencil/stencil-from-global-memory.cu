// The naive answer: every thread loads its whole window.
// expect: stencil_1d failed broken-rule@16
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int sum = 0;
    for (int j = i - radius; j <= i + radius; j++)
        if (j >= 0 && j < n)
            sum += in[j];
    out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<blocks_for(n, 256), 256>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
