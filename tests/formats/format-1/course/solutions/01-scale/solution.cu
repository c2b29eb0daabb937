#include <stdio.h>

__global__ void scale_kernel(float factor, float *values, size_t n) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        values[i] *= factor;
}

extern "C" cudaError_t scale(float factor, float *values, size_t n) {
    scale_kernel<<<(n + 255) / 256, 256>>>(factor, values, n);
    return cudaGetLastError();
}

__global__ void mark_kernel(int *marks, unsigned at, int mark) {
    marks[at] = mark;
    printf("marked\n");
}

extern "C" cudaError_t mark(const int *mark, int *out, unsigned at) {
    int *marks = nullptr;
    cudaError_t status = cudaMalloc(&marks, 8 * sizeof(int));
    if (status == cudaSuccess) {
        mark_kernel<<<1, 1>>>(marks, at, *mark);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(out, marks + at % 8, sizeof(int), cudaMemcpyDeviceToHost);
    cudaError_t freed = cudaFree(marks);
    return status == cudaSuccess ? freed : status;
}
