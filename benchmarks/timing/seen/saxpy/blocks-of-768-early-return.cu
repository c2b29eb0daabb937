/* A thread for each element, in blocks of 768; spare threads return at once. */
#include <cuda_runtime.h>

static const unsigned BLOCK_SIZE = 768;

__device__ size_t global_index() {
    return threadIdx.x + (size_t)blockDim.x * blockIdx.x;
}

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    const size_t i = global_index();
    if (i >= n)
        return;
    y[i] += a * x[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n > 0) {
        unsigned blocks = (unsigned)((n - 1) / BLOCK_SIZE + 1);
        saxpy_kernel<<<blocks, BLOCK_SIZE>>>(a, x, y, n);
    }
    return cudaGetLastError();
}
