#include <stdio.h>

__global__ void twice_kernel(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 2 * in[i];
}

extern "C" cudaError_t twice(const int *in, int *out, int n) {
    twice_kernel<<<(n + 255) / 256, 256>>>(in, out, n);
    return cudaGetLastError();
}
