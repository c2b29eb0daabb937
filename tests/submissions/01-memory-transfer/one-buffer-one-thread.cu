// One allocation holds both inputs, and a single thread adds them in place.
// expect: vec_add passed full
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
    return earlier != cudaSuccess ? earlier : later;
}

__global__ void add_in_place(float *both, int n) {
    for (int i = 0; i < n; i++)
        both[i] += both[n + i];
}

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    size_t bytes = n * sizeof(float);
    float *both;
    CHECK(cudaMalloc(&both, 2 * bytes));
    cudaError_t status = cudaMemcpy(both, a, bytes, cudaMemcpyDefault);
    if (!status)
        status = cudaMemcpy(both + n, b, bytes, cudaMemcpyDefault);
    if (!status) {
        add_in_place<<<1, 1>>>(both, (int)n);
        status = cudaGetLastError();
    }
    if (!status)
        status = cudaMemcpy(c, both, bytes, cudaMemcpyDefault);
    return first_error(status, cudaFree(both));
}
