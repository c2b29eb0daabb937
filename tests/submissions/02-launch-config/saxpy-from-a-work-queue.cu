// Resident blocks draw stretches of the array from one counter until none is left.
// expect: saxpy passed full
#include <cuda_runtime.h>

enum {
    STRETCH = 8192
};

__device__ unsigned next_stretch;

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    __shared__ unsigned stretch;
    for (;;) {
        if (threadIdx.x == 0)
            stretch = atomicAdd(&next_stretch, 1);
        __syncthreads();
        size_t first = (size_t)stretch * STRETCH;
        __syncthreads();
        if (first >= n)
            return;
        for (size_t i = first + threadIdx.x; i < min(n, first + STRETCH); i += blockDim.x)
            y[i] = a * x[i] + y[i];
    }
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    void *counter;
    cudaGetSymbolAddress(&counter, next_stretch);
    cudaMemsetAsync(counter, 0, sizeof(unsigned));
    saxpy_kernel<<<1056, 256>>>(a, x, y, n);
    return cudaGetLastError();
}
