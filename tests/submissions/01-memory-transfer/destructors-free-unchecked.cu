// Buffers free themselves in a destructor, which cannot report a failure; the kernel strides.
// expect: vec_add passed full
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

struct Buffer {
    float *data = nullptr;
    ~Buffer() {
        cudaFree(data);
    }
};

__global__ void add_striding(const float *a, const float *b, float *c, size_t n) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    size_t bytes = n * sizeof(float);
    Buffer a_d, b_d, c_d;
    CHECK(cudaMalloc(&a_d.data, bytes));
    CHECK(cudaMalloc(&b_d.data, bytes));
    CHECK(cudaMalloc(&c_d.data, bytes));
    CHECK(cudaMemcpyAsync(a_d.data, a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyAsync(b_d.data, b, bytes, cudaMemcpyHostToDevice));
    add_striding<<<7, 100>>>(a_d.data, b_d.data, c_d.data, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(c, c_d.data, bytes, cudaMemcpyDeviceToHost));
    return cudaDeviceSynchronize();
}
