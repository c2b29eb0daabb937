/* Each thread sums four neighbouring windows, one after another and each from scratch, so a warp
 * reads the tile with a stride of four and its banks conflict. */
#include <cuda_runtime.h>

const int THREADS = 128, EACH = 4, SPAN = THREADS * EACH;

__global__ void stencil(const int *in, int *out, size_t n, int radius) {
    extern __shared__ int tile[];
    size_t start = (size_t)blockIdx.x * SPAN;
    for (int j = threadIdx.x; j < SPAN + 2 * radius; j += THREADS) {
        size_t i = start + j - radius; /* Left of the array, this wraps to more than n. */
        tile[j] = i < n ? in[i] : 0;
    }
    __syncthreads();
    for (int j = threadIdx.x * EACH; j < (threadIdx.x + 1) * EACH && start + j < n; j++) {
        int sum = 0;
        for (int d = -radius; d <= radius; d++)
            sum += tile[j + radius + d];
        out[start + j] = sum;
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil<<<(n + SPAN - 1) / SPAN, THREADS, (SPAN + 2 * radius) * sizeof(int)>>>(in, out, n,
                                                                                   radius);
    return cudaGetLastError();
}
