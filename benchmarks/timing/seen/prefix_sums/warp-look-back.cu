// One pass: tiles of 4096 come from a counter, and warp 0 looks back over 32 packed states at a
// time.
#include <cuda_runtime.h>
#include <stdint.h>
typedef unsigned long long u64;
#define PARTIAL (1ull << 32)
#define FULL (2ull << 32)

__device__ int warp_scan(int v) {
    for (int d = 1; d < 32; d *= 2) {
        int u = __shfl_up_sync(~0u, v, d);
        if (threadIdx.x % 32 >= d)
            v += u;
    }
    return v;
}

__global__ void scan(const int *in, int *out, u64 *counter, u64 *state, size_t n) {
    __shared__ int ticket, warps[8], before;
    int lane = threadIdx.x % 32, w = threadIdx.x / 32;
    if (threadIdx.x == 0)
        ticket = atomicAdd(counter, 1ull);
    __syncthreads();
    int tile = ticket, v[16], carry = 0;
    size_t first = (size_t)tile * 4096 + w * 512 + lane;
#pragma unroll
    for (int j = 0; j < 16; j++)
        v[j] = first + 32 * j < n ? in[first + 32 * j] : 0;
#pragma unroll
    for (int j = 0; j < 16; j++) {
        v[j] = warp_scan(v[j]) + carry;
        carry = __shfl_sync(~0u, v[j], 31);
    }
    if (lane == 0)
        warps[w] = carry;
    __syncthreads();
    if (w == 0) {
        int total = 0, prefix = 0;
        for (int j = 0; j < 8; j++)
            total += warps[j];
        if (lane == 0)
            atomicExch(state + tile, PARTIAL | (unsigned)total);
        for (int p = tile - 1 - lane;; p -= 32) {
            u64 s;
            do
                s = p < 0 ? FULL : *(volatile u64 *)(state + p);
            while (__any_sync(~0u, s == 0));
            unsigned full = __ballot_sync(~0u, s >= FULL);
            prefix += __shfl_sync(~0u, warp_scan((int)s), full ? __ffs(full) - 1 : 31);
            if (full)
                break;
        }
        if (lane == 0) {
            atomicExch(state + tile, FULL | (unsigned)(prefix + total));
            before = prefix;
        }
    }
    __syncthreads();
    int offset = before;
    for (int j = 0; j < w; j++)
        offset += warps[j];
#pragma unroll
    for (int j = 0; j < 16; j++)
        if (first + 32 * j < n)
            out[first + 32 * j] = v[j] + offset;
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned tiles = (n + 4095) / 4096;
    u64 *words = (u64 *)(((uintptr_t)work + 7) & ~(uintptr_t)7);
    cudaMemsetAsync(words, 0, (tiles + 1) * sizeof(u64));
    scan<<<tiles, 256>>>(in, out, words, words + 1, n);
    return cudaGetLastError();
}
