// One launch: blocks sum tiles of 16,384, and the last to take a ticket adds up the totals.
#include <cuda_runtime.h>

constexpr int TILE = 16384;
__device__ unsigned tickets;

// The result is in thread 0.
__device__ float block_sum(float v) {
    __shared__ float warps[8];
    for (int d = 16; d; d /= 2)
        v += __shfl_xor_sync(~0u, v, d);
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int w = 1; w < 8; w++)
            v += warps[w];
    return v;
}

__global__ void reduce(const float *in, float *sum, volatile float *work, size_t n) {
    __shared__ bool last;
    size_t base = (size_t)blockIdx.x * TILE + threadIdx.x;
    float v = 0;
#pragma unroll 16
    for (int k = 0; k < TILE; k += 256)
        v += base + k < n ? in[base + k] : 0.0f;
    v = block_sum(v);
    if (threadIdx.x == 0) {
        work[blockIdx.x] = v;
        __threadfence();
        last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1; // Wraps to 0 for the next call.
        __threadfence();
    }
    __syncthreads();
    if (!last)
        return;
    v = 0;
    for (unsigned b = threadIdx.x; b < gridDim.x; b += 256)
        v += work[b];
    v = block_sum(v);
    if (threadIdx.x == 0)
        *sum = v;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    reduce<<<n ? (n + TILE - 1) / TILE : 1, 256>>>(in, sum, work, n);
    return cudaGetLastError();
}
