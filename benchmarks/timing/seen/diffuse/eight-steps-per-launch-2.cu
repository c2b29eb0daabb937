// Fuses up to eight steps in each launch, in overlapping shared tiles. RAII device buffers.
#include <algorithm>
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

constexpr int BLOCK = 512, HALO = 8, CORE = BLOCK - 2 * HALO;

struct Buffer {
    float *p = nullptr;
    ~Buffer() {
        cudaFree(p);
    }
};

__global__ void fused(const float *from, float *to, long long n, int steps) {
    __shared__ float s[2][BLOCK];
    int t = threadIdx.x;
    long long i = (long long)blockIdx.x * CORE + t - HALO;
    bool inside = i >= 0 && i < n;
    float v = inside ? from[i] : 0.0f;
    for (int k = 0; k < steps; k++) {
        s[k & 1][t] = v;
        __syncthreads();
        if (inside && t > 0 && t < BLOCK - 1)
            v = 0.25f * (s[k & 1][t - 1] + 2.0f * v + s[k & 1][t + 1]);
    }
    if (inside && t >= HALO && t < HALO + CORE)
        to[i] = v;
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (!n)
        return cudaSuccess;
    size_t bytes = n * sizeof(float);
    Buffer a, b;
    CHECK(cudaMalloc(&a.p, bytes));
    CHECK(cudaMalloc(&b.p, bytes));
    CHECK(cudaMemcpy(a.p, in, bytes, cudaMemcpyDefault));
    for (int done = 0; done < steps; done += HALO) {
        fused<<<(n + CORE - 1) / CORE, BLOCK>>>(a.p, b.p, n, std::min(HALO, steps - done));
        CHECK(cudaGetLastError());
        std::swap(a.p, b.p);
    }
    return cudaMemcpy(out, a.p, bytes, cudaMemcpyDefault);
}
