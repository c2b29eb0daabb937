/* Each thread takes one element from each half of the array, in blocks of 192. */
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t half, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= half)
        return;
    y[i] = fmaf(a, x[i], y[i]);
    if (i + half < n)
        y[i + half] = fmaf(a, x[i + half], y[i + half]);
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t half = (n + 1) / 2;
    saxpy_kernel<<<(half + 191) / 192, 192>>>(a, x, y, half, n);
    return cudaGetLastError();
}
