/* Divides the array into one contiguous range for each of 256 x 256 threads. */
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n, size_t each) {
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * each;
    size_t end = min(first + each, n);
    for (size_t i = first; i < end; i++)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    const size_t threads = 256 * 256;
    saxpy_kernel<<<256, 256>>>(a, x, y, n, (n + threads - 1) / threads);
    return cudaGetLastError();
}
