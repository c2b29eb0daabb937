// A launch for each level of the tree: add the upper half of the array onto the lower, in `work`.
#include <cuda_runtime.h>

__global__ void fold(const float *from, float *to, size_t count, size_t half) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= half)
        return;
    float v = from[i];
    if (i + half < count)
        v += from[i + half];
    to[i] = v;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    if (n == 0)
        return cudaMemset(sum, 0, sizeof(float));
    do {
        size_t half = (n + 1) / 2;
        fold<<<(half + 511) / 512, 512>>>(in, half == 1 ? sum : work, n, half);
        in = work;
        n = half;
    } while (n > 1);
    return cudaGetLastError();
}
