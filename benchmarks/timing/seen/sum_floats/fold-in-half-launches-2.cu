// A launch for each level of the tree: the upper half is added to the lower, in global memory.
#include <cuda_runtime.h>

__global__ void fold(const float *from, float *to, size_t n, size_t half) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < half)
        to[i] = from[i] + (i + half < n ? from[i + half] : 0.0f);
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    if (n == 0)
        return cudaMemset(sum, 0, sizeof(float));
    do {
        size_t half = (n + 1) / 2;
        fold<<<(half + 255) / 256, 256>>>(in, half == 1 ? sum : work, n, half);
        in = work;
        n = half;
    } while (n > 1);
    return cudaGetLastError();
}
