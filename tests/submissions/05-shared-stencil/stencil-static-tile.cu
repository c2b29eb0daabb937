// The textbook form: a static tile for the largest radius, and a halo loaded by the first threads.
// expect: stencil_1d passed full
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void stencil_kernel(const int *in, int *out, int n, int radius) {
    __shared__ int tile[128 + 2 * 64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int cell = threadIdx.x + radius;
    tile[cell] = i < n ? in[i] : 0;
    if (threadIdx.x < radius) {
        tile[cell - radius] = i >= radius ? in[i - radius] : 0;
        tile[cell + 128] = i + 128 < n ? in[i + 128] : 0;
    }
    __syncthreads();
    int sum = 0;
    for (int d = -radius; d <= radius; d++)
        sum += tile[cell + d];
    if (i < n)
        out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<blocks_for(n, 128), 128>>>(in, out, (int)n, radius);
    return cudaGetLastError();
}
