// Every error is returned at once, past the cudaFree.
// expect: vec_add passed leak@23 lost:no-leak
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    float *all_d;
    CHECK(cudaMalloc(&all_d, 3 * bytes));
    CHECK(cudaMemcpy(all_d, a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(all_d + n, b, bytes, cudaMemcpyHostToDevice));
    add_kernel<<<(n + 255) / 256, 256>>>(all_d, all_d + n, all_d + 2 * n, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(c, all_d + 2 * n, bytes, cudaMemcpyDeviceToHost));
    return cudaFree(all_d);
}
