/* Treats the array as a matrix 4096 wide, in 16 x 16 blocks whose threadIdx.x picks the row. */
#include <cuda_runtime.h>

__global__ void kernel(float a, const float *x, float *y, size_t n) {
    size_t row = blockIdx.x * blockDim.x + threadIdx.x;
    size_t column = blockIdx.y * blockDim.y + threadIdx.y;
    size_t i = row * 4096 + column;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned rows = (n + 4095) / 4096;
    dim3 block(16, 16), grid((rows + 15) / 16, 4096 / 16);
    kernel<<<grid, block>>>(a, x, y, n);
    return cudaGetLastError();
}
