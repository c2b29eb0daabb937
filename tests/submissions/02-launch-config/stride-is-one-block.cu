// Strides by the block and not the grid, so blocks redo each other's elements.
// expect: saxpy failed global-race
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (int)n; i += blockDim.x)
        y[i] = fmaf(a, x[i], y[i]);
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    saxpy_kernel<<<4, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
