// Is right in y, but uses its const input as a temporary.
// expect: saxpy failed wrong-output@8
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        ((float *)x)[i] *= a;
        y[i] += x[i];
    }
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    saxpy_kernel<<<(n + 255) / 256, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
