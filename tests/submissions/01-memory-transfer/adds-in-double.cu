// The host widens the inputs and narrows the sums; only the kernel adds.
// expect: vec_add passed full
#include <cuda_runtime.h>

__global__ void add_kernel(double *values, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] += values[n + i];
}

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    if (n == 0)
        return cudaSuccess;
    double *values;
    cudaError_t status = cudaMallocManaged(&values, 2 * n * sizeof(double));
    if (status != cudaSuccess)
        return status;
    for (size_t i = 0; i < n; i++) {
        values[i] = a[i];
        values[n + i] = b[i];
    }
    add_kernel<<<(n + 255) / 256, 256>>>(values, n);
    status = cudaGetLastError();
    if (status == cudaSuccess)
        status = cudaDeviceSynchronize();
    for (size_t i = 0; status == cudaSuccess && i < n; i++)
        c[i] = (float)values[i];
    cudaFree(values);
    return status;
}
