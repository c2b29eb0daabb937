// Each block scans its tile, and an output is the difference of two prefix sums.
// expect: stencil_1d passed
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    __shared__ unsigned sums[1024];
    int t = threadIdx.x, outputs = 1024 - 2 * 64 - 1, j = blockIdx.x * outputs - radius - 1 + t;
    unsigned sum = j >= 0 && j < n ? in[j] : 0;
    for (int reach = 1; reach < 1024; reach *= 2) {
        sums[t] = sum;
        __syncthreads();
        if (t >= reach)
            sum += sums[t - reach];
        __syncthreads();
    }
    sums[t] = sum;
    __syncthreads();
    int i = blockIdx.x * outputs + t;
    if (t < outputs && i < n)
        out[i] = sums[t + 2 * radius + 1] - sums[t];
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<blocks_for(n, 1024 - 2 * 64 - 1), 1024>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
