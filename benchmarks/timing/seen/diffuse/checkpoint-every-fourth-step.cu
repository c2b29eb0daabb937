// Keeps the data on the device, but downloads a checkpoint to `out` after every fourth step.
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

__global__ void smooth(const float *v, float *w, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float left = i ? v[i - 1] : 0.0f, right = i + 1 < n ? v[i + 1] : 0.0f;
    w[i] = (left + 2 * v[i] + right) / 4;
}

static cudaError_t run(const float *in, float *out, float *v, float *w, size_t n, int steps) {
    CHECK(cudaMemcpy(v, in, n * 4, cudaMemcpyHostToDevice));
    for (int s = 1; s <= steps; s++) {
        smooth<<<(n + 255) / 256, 256>>>(v, w, n);
        CHECK(cudaGetLastError());
        float *old = v;
        v = w;
        w = old;
        if (s % 4 == 0)
            CHECK(cudaMemcpy(out, v, n * 4, cudaMemcpyDeviceToHost));
    }
    return cudaMemcpy(out, v, n * 4, cudaMemcpyDeviceToHost);
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *v = nullptr, *w = nullptr;
    cudaError_t err = cudaMalloc(&v, n * 4);
    if (!err)
        err = cudaMalloc(&w, n * 4);
    if (!err)
        err = run(in, out, v, w, n, steps);
    cudaFree(v);
    cudaFree(w);
    return err;
}
