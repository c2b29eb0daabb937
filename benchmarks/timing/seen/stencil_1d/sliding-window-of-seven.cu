// Each thread slides a window over seven outputs (an odd stride, so no bank conflicts).
#include <cuda_runtime.h>

constexpr int BLOCK = 256, RUN = 7, SPAN = BLOCK * RUN;

__global__ void slide(const int *__restrict__ in, int *__restrict__ out, size_t n, int radius) {
    __shared__ unsigned tile[SPAN + 128], result[SPAN];
    size_t base = (size_t)blockIdx.x * SPAN;
    for (int j = threadIdx.x; j < SPAN + 2 * radius; j += BLOCK) {
        size_t i = base + j - radius; // Wraps to a huge value left of the array.
        tile[j] = i < n ? in[i] : 0;
    }
    __syncthreads();
    int first = threadIdx.x * RUN;
    unsigned sum = 0;
    for (int j = 0; j < 2 * radius; j++)
        sum += tile[first + j];
    for (int j = first; j < first + RUN; j++) {
        sum += tile[j + 2 * radius];
        result[j] = sum;
        sum -= tile[j];
    }
    __syncthreads();
    for (int j = threadIdx.x; j < SPAN && base + j < n; j += BLOCK)
        out[base + j] = result[j];
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n)
        slide<<<(n + SPAN - 1) / SPAN, BLOCK>>>(in, out, n, radius);
    return cudaGetLastError();
}
