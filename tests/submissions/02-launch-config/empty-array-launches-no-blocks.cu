// Has no early return, so n = 0 launches an empty grid.
// expect: saxpy failed invalid-launch
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    saxpy_kernel<<<(n + 255) / 256, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
