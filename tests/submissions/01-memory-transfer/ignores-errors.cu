// Right, but returns success whatever the CUDA calls said.
// expect: vec_add passed unchecked-error lost:errors-returned
#include <cuda_runtime.h>

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *a_d, *b_d, *c_d;
    cudaMalloc(&a_d, bytes);
    cudaMalloc(&b_d, bytes);
    cudaMalloc(&c_d, bytes);
    cudaMemcpy(a_d, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b_d, b, bytes, cudaMemcpyHostToDevice);
    add_kernel<<<blocks_for(n), THREADS>>>(a_d, b_d, c_d, n);
    cudaMemcpy(c, c_d, bytes, cudaMemcpyDeviceToHost);
    cudaFree(a_d);
    cudaFree(b_d);
    cudaFree(c_d);
    return cudaSuccess;
}
