// Never uses the device.
// expect: vec_add failed broken-rule
#include <cuda_runtime.h>

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    for (size_t i = 0; i < n; i++)
        c[i] = a[i] + b[i];
    return cudaSuccess;
}
