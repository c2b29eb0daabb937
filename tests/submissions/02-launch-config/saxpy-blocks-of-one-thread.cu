// Right, but 31 of each warp's 32 lanes are idle.
// expect: saxpy passed slow
// expect: says 31 of a warp's 32 lanes are idle
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    saxpy_kernel<<<n, 1>>>(a, x, y, n);
    return cudaGetLastError();
}
