// Peels to a 16-byte boundary, then keeps six streaming float4 loads in flight in each thread.
#include <cuda_runtime.h>
#include <stdint.h>

constexpr int THREADS = 256, DEPTH = 6, BATCH = THREADS * DEPTH;

__device__ float across_warp(float v) {
#pragma unroll
    for (int d = 16; d; d /= 2)
        v += __shfl_xor_sync(~0u, v, d);
    return v;
}

__global__ void __launch_bounds__(THREADS) stream_sum(const float *in, float *out, size_t n) {
    __shared__ float warps[THREADS / 32];
    size_t head = min(n, (size_t)((16 - (uintptr_t)in % 16) % 16 / 4));
    size_t quads = (n - head) / 4, tail = head + 4 * quads;
    const float4 *body = reinterpret_cast<const float4 *>(in + head);
    unsigned t = threadIdx.x;

    float total = 0.0f;
    for (size_t at = (size_t)blockIdx.x * BATCH + t; at < quads; at += (size_t)gridDim.x * BATCH) {
        float4 v[DEPTH];
#pragma unroll
        for (int j = 0; j < DEPTH; j++) {
            size_t i = at + j * THREADS;
            v[j] = i < quads ? __ldcs(body + i) : make_float4(0, 0, 0, 0);
        }
#pragma unroll
        for (int j = 0; j < DEPTH; j++)
            total += (v[j].x + v[j].y) + (v[j].z + v[j].w);
    }
    if (blockIdx.x == 0 && t < head)
        total += in[t];
    if (blockIdx.x == 0 && tail + t < n)
        total += in[tail + t];

    total = across_warp(total);
    if (t % 32 == 0)
        warps[t / 32] = total;
    __syncthreads();
    if (t < 32) {
        total = across_warp(t < THREADS / 32 ? warps[t] : 0.0f);
        if (t == 0)
            out[blockIdx.x] = total;
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    int device = 0, sms = 1;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
    size_t blocks = n / (4 * BATCH) + 1;
    if (blocks > (size_t)4 * sms)
        blocks = (size_t)4 * sms;
    stream_sum<<<blocks, THREADS>>>(in, work, n);
    stream_sum<<<1, THREADS>>>(work, sum, blocks);
    return cudaGetLastError();
}
