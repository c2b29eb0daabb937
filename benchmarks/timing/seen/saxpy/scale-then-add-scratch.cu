/* Two library-style passes, scale then add, through a scratch array that is kept between calls. */
#include <cuda_runtime.h>

__global__ void scale(float a, const float *x, float *t, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        t[i] = a * x[i];
}
__global__ void add(const float *t, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += t[i];
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    static float *scratch;
    static size_t capacity;
    if (n == 0)
        return cudaSuccess;
    if (n > capacity) {
        cudaFree(scratch);
        scratch = nullptr;
        capacity = 0;
        cudaError_t status = cudaMalloc(&scratch, n * sizeof(float));
        if (status != cudaSuccess)
            return status;
        capacity = n;
    }
    unsigned blocks = (n + 511) / 512;
    scale<<<blocks, 512>>>(a, x, scratch, n);
    add<<<blocks, 512>>>(scratch, y, n);
    return cudaGetLastError();
}
