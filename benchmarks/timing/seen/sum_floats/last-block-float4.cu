// One launch with float4 loads: the block that draws the last ticket adds up the blocks' totals.
#include <cuda_runtime.h>

__device__ unsigned tickets;

__device__ float block_sum(float v) {
    __shared__ float warps[16];
    for (int d = 16; d; d >>= 1)
        v += __shfl_xor_sync(~0u, v, d);
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = v;
    __syncthreads();
    v = warps[threadIdx.x % 16];
    for (int d = 8; d; d >>= 1)
        v += __shfl_xor_sync(~0u, v, d);
    return v;
}

__global__ void reduce(const float *__restrict__ in, float *sum, volatile float *totals, size_t n) {
    __shared__ bool last;
    size_t id = blockIdx.x * 512 + threadIdx.x;
    float v = id < n % 4 ? in[n - 1 - id] : 0.f;
    for (size_t i = id; i < n / 4; i += gridDim.x * 512) {
        float4 q = ((const float4 *)in)[i];
        v += (q.x + q.y) + (q.z + q.w);
    }
    v = block_sum(v);
    if (threadIdx.x == 0) {
        totals[blockIdx.x] = v;
        __threadfence();
        last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (last) {
        v = block_sum(threadIdx.x < gridDim.x ? totals[threadIdx.x] : 0.f);
        if (threadIdx.x == 0)
            *sum = v;
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    unsigned blocks = n / 2048 < 512 ? n / 2048 + 1 : 512;
    reduce<<<blocks, 512>>>(in, sum, work, n);
    return cudaGetLastError();
}
