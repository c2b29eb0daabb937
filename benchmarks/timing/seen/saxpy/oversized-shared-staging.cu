/* Stages both arrays in shared memory, and asks for all 48 KiB, so few 128-thread blocks fit on an
 * SM. */
#include <cuda_runtime.h>

__global__ void kernel(float a, const float *x, float *y, size_t n) {
    extern __shared__ float stage[];
    float *sx = stage, *sy = stage + blockDim.x;
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        sx[threadIdx.x] = x[i];
        sy[threadIdx.x] = y[i];
    }
    __syncthreads();
    if (i < n)
        y[i] = a * sx[threadIdx.x] + sy[threadIdx.x];
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    kernel<<<(n + 127) / 128, 128, 48 * 1024>>>(a, x, y, n);
    return cudaGetLastError();
}
