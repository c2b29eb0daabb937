// A kernel calls a plain host function.
// expect: build-failed @25
#include <cuda_runtime.h>

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

constexpr float clamp_to_unit(float value) {
    return value < 0.0f ? 0.0f : value > 1.0f ? 1.0f : value;
}

float smoothstep(float low, float high, float x) {
    float t = clamp_to_unit((x - low) / (high - low));
    return t * t * (3.0f - 2.0f * t);
}

__global__ void fade_kernel(const float *in, float *out, size_t n, float low, float high) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = smoothstep(low, high, in[i]); /* the mistake */
}

extern "C" cudaError_t fade(const float *in, float *out, size_t n, float low, float high) {
    if (n == 0)
        return cudaSuccess;
    fade_kernel<<<blocks_for(n), THREADS>>>(in, out, n, low, high);
    return cudaGetLastError();
}
