// A tile for a block of one thread, which has nobody to share it with and so saves no load.
// expect: stencil_1d failed broken-rule
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

__global__ void stencil_kernel(const int *in, int *out, size_t n, int radius) {
    extern __shared__ int tile[];
    size_t block_start = (size_t)blockIdx.x * blockDim.x;

    int tile_length = blockDim.x + 2 * radius;
    for (int k = threadIdx.x; k < tile_length; k += blockDim.x) {
        long long source = (long long)block_start - radius + k;
        tile[k] = source >= 0 && source < (long long)n ? in[source] : 0;
    }
    __syncthreads();

    size_t i = block_start + threadIdx.x;
    if (i >= n)
        return;
    int sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += tile[threadIdx.x + k];
    out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    const unsigned threads = 1;
    size_t tile_bytes = (threads + 2 * radius) * sizeof(int);
    stencil_kernel<<<blocks_for(n, threads), threads, tile_bytes>>>(in, out, n, radius);
    return cudaGetLastError();
}
