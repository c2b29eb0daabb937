/* Builds the framed array in a host vector, and uploads it into both device buffers. */
#include <cuda_runtime.h>
#include <utility>
#include <vector>

__global__ void diffuse_kernel(const float *framed, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    std::vector<float> framed(n + 2, 0.0f);
    for (size_t i = 0; i < n; i++)
        framed[i + 1] = in[i];
    size_t bytes = framed.size() * sizeof(float);
    float *a_d = NULL, *b_d = NULL;
    cudaError_t status = cudaMalloc(&a_d, bytes);
    if (status == cudaSuccess)
        status = cudaMalloc(&b_d, bytes);
    if (status == cudaSuccess) {
        cudaMemcpy(a_d, framed.data(), bytes, cudaMemcpyHostToDevice);
        cudaMemcpy(b_d, framed.data(), bytes, cudaMemcpyHostToDevice);
        for (int step = 0; step < steps; step++) {
            diffuse_kernel<<<(n + 255) / 256, 256>>>(a_d, b_d + 1, n);
            std::swap(a_d, b_d);
        }
        cudaMemcpy(out, a_d + 1, n * sizeof(float), cudaMemcpyDeviceToHost);
        status = cudaGetLastError();
    }
    cudaFree(a_d);
    cudaFree(b_d);
    return status;
}
