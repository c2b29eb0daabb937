/* A thread for each element, in blocks of 100. */
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    saxpy_kernel<<<n / 100 + 1, 100>>>(a, x, y, n);
    return cudaGetLastError();
}
