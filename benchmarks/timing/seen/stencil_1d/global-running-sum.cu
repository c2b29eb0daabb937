// No shared memory: each thread slides a running sum along 16 outputs, straight in global memory.
#include <cuda_runtime.h>

const int RUN = 16;

__device__ unsigned at(const int *in, long long n, long long i) {
    return i >= 0 && i < n ? in[i] : 0;
}

__global__ void running(const int *in, int *out, long long n, int radius) {
    long long first = ((long long)blockIdx.x * blockDim.x + threadIdx.x) * RUN;
    if (first >= n)
        return;
    unsigned sum = 0;
    for (int d = -radius; d < radius; d++)
        sum += at(in, n, first + d);
    for (long long i = first; i < min(first + RUN, n); i++) {
        sum += at(in, n, i + radius);
        out[i] = sum;
        sum -= at(in, n, i - radius);
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    running<<<n / (128 * RUN) + 1, 128>>>(in, out, n, radius);
    return cudaGetLastError();
}
