/* One launch: float4 loads into four accumulators, and the block that draws the last ticket adds up
 * all the totals. */
#include <cuda_runtime.h>

__device__ unsigned tickets; /* atomicInc wraps it back to 0 for the next call. */

/* The result is in thread 0. */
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

__global__ void sum_all(const float *__restrict__ in, float *sum, volatile float *totals,
                        size_t n) {
    __shared__ bool last;
    size_t id = blockIdx.x * 256 + threadIdx.x, stride = gridDim.x * 256;
    size_t quads = (size_t)in % 16 == 0 ? n / 4 : 0;
    float4 s = {0, 0, 0, 0};
#pragma unroll 4
    for (size_t i = id; i < quads; i += stride) {
        float4 v = __ldg((const float4 *)in + i);
        s.x += v.x, s.y += v.y, s.z += v.z, s.w += v.w;
    }
    for (size_t i = quads * 4 + id; i < n; i += stride)
        s.x += in[i];
    float total = block_sum((s.x + s.y) + (s.z + s.w));
    if (threadIdx.x == 0) {
        totals[blockIdx.x] = total;
        __threadfence();
        last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last)
        return;
    total = 0;
    for (unsigned b = threadIdx.x; b < gridDim.x; b += 256)
        total += totals[b];
    total = block_sum(total);
    if (threadIdx.x == 0)
        *sum = total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    size_t blocks = n < 1024 * 4096 ? n / 4096 + 1 : 1024;
    sum_all<<<blocks, 256>>>(in, sum, work, n);
    return cudaGetLastError();
}
