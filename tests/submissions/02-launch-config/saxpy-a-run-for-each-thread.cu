// Right, but each thread takes 32 elements in a row, so no access is coalesced.
// expect: saxpy passed slow
// expect: says sectors for each one it needs
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * 32;
    for (size_t i = first; i < first + 32 && i < n; i++)
        y[i] += a * x[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    saxpy_kernel<<<n / 8192 + 1, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
