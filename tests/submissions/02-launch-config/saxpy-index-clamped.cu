// Spare threads are sent to the last element, so lanes of one warp all update it. They happen to
// store the same value, and the output is right.
// expect: saxpy failed global-race@8
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = min((size_t)blockIdx.x * blockDim.x + threadIdx.x, n - 1);
    y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n > 0)
        saxpy_kernel<<<(n + 31) / 32, 32>>>(a, x, y, n);
    return cudaGetLastError();
}
