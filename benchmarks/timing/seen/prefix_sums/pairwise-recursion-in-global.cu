/* Adds neighbouring pairs, scans the half as many sums recursively, and expands them again. */
#include <cuda_runtime.h>

__global__ void pair_kernel(const int *in, int *pairs, size_t half) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < half)
        pairs[i] = in[2 * i] + in[2 * i + 1];
}

__global__ void expand_kernel(const int *in, const int *pairs, int *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    if (i % 2 == 1)
        out[i] = pairs[i / 2];
    else
        out[i] = in[i] + (i > 0 ? pairs[i / 2 - 1] : 0);
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t half = n / 2;
    if (half > 0) {
        pair_kernel<<<(half + 255) / 256, 256>>>(in, work, half);
        cudaError_t status = prefix_sums(work, work, work + half, half);
        if (status != cudaSuccess)
            return status;
    }
    expand_kernel<<<(n + 255) / 256, 256>>>(in, work, out, n);
    return cudaGetLastError();
}
