/* The whole tree is in global memory: each launch adds the upper half of the array to the lower. */
#include <cuda_runtime.h>

__global__ void fold(const float *from, float *to, size_t length, size_t half) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < half)
        to[i] = from[i] + (i + half < length ? from[i + half] : 0.0f);
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    if (n == 0)
        return cudaMemset(sum, 0, sizeof(float));
    const float *from = in;
    do {
        size_t half = (n + 1) / 2;
        fold<<<(half + 255) / 256, 256>>>(from, half == 1 ? sum : work, n, half);
        from = work;
        n = half;
    } while (n > 1);
    return cudaGetLastError();
}
