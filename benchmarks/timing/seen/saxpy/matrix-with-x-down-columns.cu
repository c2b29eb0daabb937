/* Views the arrays as a matrix of 1024 columns, and lets threadIdx.x pick the row, so that a
 * warp's addresses are 4 KiB apart. */
#include <cuda_runtime.h>

#define COLUMNS 1024

__global__ void saxpy_2d(float a, const float *x, float *y, size_t n) {
    size_t row = blockIdx.x * blockDim.x + threadIdx.x;
    size_t column = blockIdx.y * blockDim.y + threadIdx.y;
    size_t i = row * COLUMNS + column;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t rows = (n + COLUMNS - 1) / COLUMNS;
    dim3 block(16, 16);
    dim3 grid((rows + 15) / 16, COLUMNS / 16);
    saxpy_2d<<<grid, block>>>(a, x, y, n);
    return cudaGetLastError();
}
