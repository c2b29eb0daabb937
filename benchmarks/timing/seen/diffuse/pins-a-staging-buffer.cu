/* Having heard that pinned copies are faster, pins a staging buffer in every call and moves the
 * data through it with memcpy. */
#include <cuda_runtime.h>
#include <string.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        cudaError_t e = (call);                                                                    \
        if (e != cudaSuccess)                                                                      \
            return e;                                                                              \
    } while (0)

struct Buffers {
    float *staging = nullptr, *device[2] = {};
    ~Buffers() {
        cudaFree(device[0]);
        cudaFree(device[1]);
        if (staging)
            cudaFreeHost(staging);
    }
};

__global__ void step(const float *v, float *next, size_t n) {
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
    Buffers b;
    TRY(cudaMallocHost(&b.staging, bytes));
    TRY(cudaMalloc(&b.device[0], bytes));
    TRY(cudaMalloc(&b.device[1], bytes));
    memcpy(b.staging, in, bytes);
    TRY(cudaMemcpy(b.device[0], b.staging, bytes, cudaMemcpyHostToDevice));
    for (int s = 0; s < steps; s++)
        step<<<(n + 255) / 256, 256>>>(b.device[s % 2], b.device[(s + 1) % 2], n);
    TRY(cudaGetLastError());
    TRY(cudaMemcpy(b.staging, b.device[steps % 2], bytes, cudaMemcpyDeviceToHost));
    memcpy(out, b.staging, bytes);
    return cudaSuccess;
}
