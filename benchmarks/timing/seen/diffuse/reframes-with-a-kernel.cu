/* Puts the values back into their frame with a second kernel, in blocks of 64. */
#include <cuda_runtime.h>

__global__ void frame_kernel(const float *values, float *framed, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n + 2)
        framed[i] = i == 0 || i == n + 1 ? 0.0f : values[i - 1];
}

__global__ void diffuse_kernel(const float *framed, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *framed_d = NULL, *values_d = NULL;
    cudaError_t status = cudaMalloc(&framed_d, bytes + 2 * sizeof(float));
    if (status == cudaSuccess)
        status = cudaMalloc(&values_d, bytes);
    if (status == cudaSuccess)
        status = cudaMemcpy(values_d, in, bytes, cudaMemcpyHostToDevice);
    unsigned blocks = (n + 2 + 63) / 64;
    for (int step = 0; step < steps && status == cudaSuccess; step++) {
        frame_kernel<<<blocks, 64>>>(values_d, framed_d, n);
        diffuse_kernel<<<blocks, 64>>>(framed_d, values_d, n);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(out, values_d, bytes, cudaMemcpyDeviceToHost);
    cudaFree(framed_d);
    cudaFree(values_d);
    return status;
}
