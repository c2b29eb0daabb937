// Right, but one SM does all the work.
// expect: saxpy passed slow
// expect: says 1 block: 131 of 132 SMs are idle
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (int)n; i += gridDim.x * blockDim.x)
        y[i] = fmaf(a, x[i], y[i]);
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    saxpy_kernel<<<1, 1024>>>(a, x, y, n);
    return cudaGetLastError();
}
