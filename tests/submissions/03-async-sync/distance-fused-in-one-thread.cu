// One thread does both steps, and needs no memset.
// expect: squared_distance passed full
#include <cuda_runtime.h>

__global__ void fused(const float *a, const float *b, float *difference, float *total, size_t n) {
    float sum = 0;
    for (size_t i = 0; i < n; i++) {
        difference[i] = a[i] - b[i];
        sum += difference[i] * difference[i];
    }
    *total = sum;
}

extern "C" cudaError_t squared_distance(const float *a, const float *b, float *difference,
                                        float *total, size_t n) {
    fused<<<1, 1>>>(a, b, difference, total, n);
    return cudaGetLastError();
}
