/* A grid-stride while loop in blocks of 192, with the grid capped at 3000 blocks. */
#include <cuda_runtime.h>

#define THREADS 192
#define MAX_BLOCKS 3000

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t index = blockIdx.x * blockDim.x + threadIdx.x;
    while (index < n) {
        y[index] = fmaf(a, x[index], y[index]);
        index += gridDim.x * blockDim.x;
    }
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t blocks = (n + THREADS - 1) / THREADS;
    if (blocks > MAX_BLOCKS)
        blocks = MAX_BLOCKS;
    saxpy_kernel<<<(unsigned)blocks, THREADS>>>(a, x, y, n);
    return cudaGetLastError();
}
