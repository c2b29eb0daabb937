/* Swaps two unframed buffers, tests for the edges in the kernel, and waits after each step. */
#include <cuda_runtime.h>

__global__ void step_kernel(const float *v, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float left = i > 0 ? v[i - 1] : 0.0f, right = i + 1 < n ? v[i + 1] : 0.0f;
    next[i] = (left + 2.0f * v[i] + right) / 4.0f;
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *now_d = NULL, *next_d = NULL;
    cudaError_t status = cudaMalloc(&now_d, bytes);
    if (status == cudaSuccess)
        status = cudaMalloc(&next_d, bytes);
    if (status == cudaSuccess)
        status = cudaMemcpy(now_d, in, bytes, cudaMemcpyHostToDevice);
    for (int step = 0; step < steps && status == cudaSuccess; step++) {
        step_kernel<<<(n + 511) / 512, 512>>>(now_d, next_d, n);
        status = cudaDeviceSynchronize();
        float *old_d = now_d;
        now_d = next_d;
        next_d = old_d;
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(out, now_d, bytes, cudaMemcpyDeviceToHost);
    cudaFree(now_d);
    cudaFree(next_d);
    return status;
}
