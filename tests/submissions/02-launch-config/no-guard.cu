// Threads past the end use their index anyway.
// expect: saxpy failed out-of-bounds@7
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i]; /* the mistake */
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    saxpy_kernel<<<(n + 255) / 256, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
