/* A grid-stride loop and a halving tree in shared memory, launched again for the blocks' totals. */
#include <cuda_runtime.h>

constexpr int BLOCK = 512;

__global__ void reduce(const float *in, float *out, size_t n) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    float total = 0;
    for (size_t i = blockIdx.x * BLOCK + t; i < n; i += gridDim.x * BLOCK)
        total += in[i];
    partial[t] = total;
    for (int half = BLOCK / 2; half > 0; half >>= 1) {
        __syncthreads();
        if (t < half)
            partial[t] += partial[t + half];
    }
    if (t == 0)
        out[blockIdx.x] = partial[0];
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    int blocks = n < 800 * BLOCK ? n / BLOCK + 1 : 800;
    reduce<<<blocks, BLOCK>>>(in, work, n);
    reduce<<<1, BLOCK>>>(work, sum, blocks);
    return cudaGetLastError();
}
