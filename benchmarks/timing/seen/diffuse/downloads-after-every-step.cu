/* Keeps the values on the device, but downloads them into the output after every step. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *framed, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *framed_d = NULL, *next_d = NULL;
    cudaError_t status = cudaMalloc(&framed_d, bytes + 2 * sizeof(float));
    if (status == cudaSuccess)
        status = cudaMalloc(&next_d, bytes);
    if (status == cudaSuccess) {
        cudaMemset(framed_d, 0, bytes + 2 * sizeof(float));
        cudaMemcpy(framed_d + 1, in, bytes, cudaMemcpyHostToDevice);
        for (int step = 0; step < steps; step++) {
            diffuse_kernel<<<(n + 255) / 256, 256>>>(framed_d, next_d, n);
            cudaMemcpy(framed_d + 1, next_d, bytes, cudaMemcpyDeviceToDevice);
            cudaMemcpy(out, next_d, bytes, cudaMemcpyDeviceToHost);
        }
        if (steps == 0)
            cudaMemcpy(out, framed_d + 1, bytes, cudaMemcpyDeviceToHost);
        status = cudaGetLastError();
    }
    cudaFree(framed_d);
    cudaFree(next_d);
    return status;
}
