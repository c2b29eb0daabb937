// Functional style: each step allocates and clears a new framed buffer, and frees the old one.
#include <cuda_runtime.h>

__global__ void next_state(const float *framed, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

static cudaError_t make_framed(float **p, size_t n) {
    cudaError_t e = cudaMalloc(p, (n + 2) * sizeof(float));
    return e != cudaSuccess ? e : cudaMemset(*p, 0, (n + 2) * sizeof(float));
}

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;
    float *state = nullptr;
    cudaError_t e = make_framed(&state, n);
    if (e == cudaSuccess)
        e = cudaMemcpy(state + 1, in, n * sizeof(float), cudaMemcpyHostToDevice);
    while (e == cudaSuccess && steps-- > 0) {
        float *next = nullptr;
        e = make_framed(&next, n);
        if (e == cudaSuccess) {
            next_state<<<(n + 255) / 256, 256>>>(state, next + 1, n);
            e = cudaDeviceSynchronize();
        }
        cudaFree(state);
        state = next;
    }
    if (e == cudaSuccess)
        e = cudaMemcpy(out, state + 1, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(state);
    return e;
}
