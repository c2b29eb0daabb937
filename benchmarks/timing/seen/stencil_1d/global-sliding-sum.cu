/* No tile: each thread slides a running sum over sixteen adjacent outputs, straight from global
 * memory. */
#include <cuda_runtime.h>

__device__ unsigned at(const int *in, long long i, long long n) {
    return i >= 0 && i < n ? in[i] : 0;
}
__global__ void kernel(const int *in, int *out, long long n, int radius) {
    long long first = ((long long)blockIdx.x * blockDim.x + threadIdx.x) * 16;
    if (first >= n)
        return;
    unsigned sum = 0;
    for (int k = -radius; k < radius; k++)
        sum += at(in, first + k, n);
    for (long long i = first; i < first + 16 && i < n; i++) {
        sum += at(in, i + radius, n);
        out[i] = sum;
        sum -= at(in, i - radius, n);
    }
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    kernel<<<(n + 2047) / 2048, 128>>>(in, out, n, radius);
    return cudaGetLastError();
}
