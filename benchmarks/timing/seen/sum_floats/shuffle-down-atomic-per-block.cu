// A grid-stride loop, two rounds of shuffles, and one atomicAdd for each block of 512 threads.
#include <cuda_runtime.h>

#define BLOCK_SIZE 512

__device__ float reduce_warp(float x) {
    for (int offset = 16; offset > 0; offset >>= 1)
        x += __shfl_down_sync(0xffffffff, x, offset);
    return x;
}

__global__ void add_up(const float *in, float *sum, size_t n) {
    __shared__ float per_warp[BLOCK_SIZE / 32];
    float x = 0.0f;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        x += in[i];
    x = reduce_warp(x);
    if ((threadIdx.x & 31) == 0)
        per_warp[threadIdx.x >> 5] = x;
    __syncthreads();

    if (threadIdx.x < 32) {
        x = reduce_warp(threadIdx.x < BLOCK_SIZE / 32 ? per_warp[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0)
            atomicAdd(sum, x);
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    cudaError_t err = cudaMemset(sum, 0, sizeof(float));
    if (err != cudaSuccess || n == 0)
        return err;
    size_t blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    if (blocks > 400)
        blocks = 400;
    add_up<<<blocks, BLOCK_SIZE>>>(in, sum, n);
    return cudaGetLastError();
}
