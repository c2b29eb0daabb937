// Each thread takes eight neighbouring elements one by one, so a warp's accesses are strided.
#include <cuda_runtime.h>

#define PER_THREAD 8

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * PER_THREAD;
    for (size_t i = first; i < first + PER_THREAD && i < n; i++)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    size_t threads = n / PER_THREAD + 1;
    saxpy_kernel<<<threads / 256 + 1, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
