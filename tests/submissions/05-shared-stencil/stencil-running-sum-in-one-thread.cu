// No shared memory: one thread slides a window along the array.
// expect: stencil_1d passed slow
#include <cuda_runtime.h>

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    int sum = 0;
    for (int j = 0; j < radius && j < n; j++)
        sum += in[j];
    for (int i = 0; i < n; i++) {
        if (i + radius < n)
            sum += in[i + radius];
        out[i] = sum;
        if (i >= radius)
            sum -= in[i - radius];
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<1, 1>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
