/* Sample answer to lab 02: the kernel calls a helper that exists on the host only. */
#include <cuda_runtime.h>

float scale_and_add(float a, float x, float y) {
    return a * x + y;
}

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = scale_and_add(a, x[i], y[i]);
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n > 0)
        saxpy_kernel<<<(n + 255) / 256, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
