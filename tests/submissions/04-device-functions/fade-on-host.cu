// Runs the helper on the host.
// expect: fade failed broken-rule
#include <cuda_runtime.h>
#include <stdlib.h>

constexpr float clamp_to_unit(float value) {
    return value < 0.0f ? 0.0f : value > 1.0f ? 1.0f : value;
}

float smoothstep(float low, float high, float x) {
    float t = clamp_to_unit((x - low) / (high - low));
    return t * t * (3.0f - 2.0f * t);
}

extern "C" cudaError_t fade(const float *in, float *out, size_t n, float low, float high) {
    if (n == 0)
        return cudaSuccess;
    float *copy = (float *)malloc(n * sizeof(float));
    cudaMemcpy(copy, in, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n; i++)
        copy[i] = smoothstep(low, high, copy[i]);
    cudaMemcpy(out, copy, n * sizeof(float), cudaMemcpyHostToDevice);
    free(copy);
    return cudaGetLastError();
}
