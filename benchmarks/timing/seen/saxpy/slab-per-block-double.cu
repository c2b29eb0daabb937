/* A hundred blocks each walk one contiguous slab, whose ends come from 64-bit divisions; the sum is
 * in double. */
#include <cuda_runtime.h>

__global__ void kernel(double a, const float *x, float *y, size_t n) {
    size_t begin = n * blockIdx.x / gridDim.x, end = n * (blockIdx.x + 1) / gridDim.x;
    for (size_t i = begin + threadIdx.x; i < end; i += blockDim.x)
        y[i] = (float)(a * x[i] + y[i]);
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    kernel<<<100, 512>>>(a, x, y, n);
    return cudaGetLastError();
}
