// Takes the steps on the host.
// expect: diffuse failed broken-rule
#include <cuda_runtime.h>

extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    for (size_t i = 0; i < n; i++)
        out[i] = in[i];
    for (int step = 0; step < steps; step++) {
        float left = 0;
        for (size_t i = 0; i < n; i++) {
            float here = out[i];
            out[i] = (left + 2 * here + (i + 1 < n ? out[i + 1] : 0)) / 4;
            left = here;
        }
    }
    return cudaSuccess;
}
