/* Allocates a framed row for every step, and fills each row from the one before. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *framed, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    size_t row = n + 2, all_bytes = row * (steps + 1) * sizeof(float);
    float *history_d = NULL;
    cudaError_t status = cudaMalloc(&history_d, all_bytes);
    if (status != cudaSuccess)
        return status;
    cudaMemset(history_d, 0, all_bytes);
    cudaMemcpy(history_d + 1, in, n * sizeof(float), cudaMemcpyHostToDevice);
    for (int step = 0; step < steps; step++)
        diffuse_kernel<<<(n + 255) / 256, 256>>>(history_d + step * row,
                                                 history_d + (step + 1) * row + 1, n);
    cudaMemcpy(out, history_d + steps * row + 1, n * sizeof(float), cudaMemcpyDeviceToHost);
    status = cudaGetLastError();
    cudaFree(history_d);
    return status;
}
