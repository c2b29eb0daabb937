/* Nine adjacent outputs for each thread by a running sum (an odd stride avoids bank conflicts),
 * staged in a second tile for coalesced stores. */
#include <cuda_runtime.h>

constexpr int BLOCK = 128, EACH = 9, SPAN = BLOCK * EACH;
__global__ void kernel(const int *__restrict__ in, int *__restrict__ out, size_t n, int radius) {
    __shared__ unsigned tile[SPAN + 128], result[SPAN];
    size_t base = (size_t)blockIdx.x * SPAN;
#pragma unroll
    for (int k = 0; k <= EACH; k++) {
        int j = k * BLOCK + threadIdx.x;
        size_t g = base + j - radius;
        tile[j] = j < SPAN + 2 * radius && g < n ? in[g] : 0;
    }
    __syncthreads();
    int first = threadIdx.x * EACH;
    unsigned sum = 0;
    for (int k = 0; k < 2 * radius; k++)
        sum += tile[first + k];
    for (int k = 0; k < EACH; k++) {
        sum += tile[first + k + 2 * radius];
        result[first + k] = sum;
        sum -= tile[first + k];
    }
    __syncthreads();
    for (int j = threadIdx.x; j < SPAN && base + j < n; j += BLOCK)
        out[base + j] = result[j];
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    kernel<<<(n + SPAN - 1) / SPAN, BLOCK>>>(in, out, n, radius);
    return cudaGetLastError();
}
