// A helper that stays a real call, returns through a pointer, and uses intrinsics.
// expect: fade passed full
#include <cuda_runtime.h>

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

__noinline__ __device__ void smoothstep(float low, float high, float x, float *result) {
    float t = __saturatef(__fdividef(x - low, high - low));
    *result = 3 * t * t - 2 * t * t * t;
}

__global__ void fade_kernel(const float *in, float *out, size_t n, float low, float high) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        smoothstep(low, high, in[i], &out[i]);
}

extern "C" cudaError_t fade(const float *in, float *out, size_t n, float low, float high) {
    if (n == 0)
        return cudaSuccess;
    fade_kernel<<<blocks_for(n), THREADS>>>(in, out, n, low, high);
    return cudaGetLastError();
}
