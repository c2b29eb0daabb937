// Caps the grid at 1024 blocks of 1024, and the kernel has no loop.
// expect: saxpy failed wrong-output
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    saxpy_kernel<<<min((n + 1023) / 1024, (size_t)1024), 1024>>>(a, x, y, n);
    return cudaGetLastError();
}
