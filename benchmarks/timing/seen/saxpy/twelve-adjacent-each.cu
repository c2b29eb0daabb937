/* Each thread loops over twelve adjacent elements, so the accesses of a warp are 48 bytes apart. */
#include <cuda_runtime.h>

__global__ void kernel(float a, const float *x, float *y, size_t n, int each) {
    size_t begin = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * each;
    for (size_t i = begin; i < begin + each && i < n; i++)
        y[i] = a * x[i] + y[i];
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    kernel<<<n / (12 * 256) + 1, 256>>>(a, x, y, n, 12);
    return cudaGetLastError();
}
