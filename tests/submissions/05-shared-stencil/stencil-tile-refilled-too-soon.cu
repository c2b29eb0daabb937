// Write after read: the loop refills the tile while slower threads still sum it.
// expect: stencil_1d failed shared-race
#include <cuda_runtime.h>

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    extern __shared__ int tile[];
    for (int first = blockIdx.x * 256; first < n; first += gridDim.x * 256) {
        for (int k = threadIdx.x; k < 256 + 2 * radius; k += 256) {
            int j = first - radius + k;
            tile[k] = j >= 0 && j < n ? in[j] : 0;
        }
        __syncthreads();
        int sum = 0;
        for (int k = 0; k <= 2 * radius; k++)
            sum += tile[threadIdx.x + k];
        if (first + threadIdx.x < n)
            out[first + threadIdx.x] = sum;
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<1056, 256, (256 + 2 * radius) * sizeof(int)>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
