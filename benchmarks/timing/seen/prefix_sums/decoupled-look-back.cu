/* A single pass with decoupled look-back: tiles of 4,096 are handed out by a counter, and one warp
 * inspects 32 predecessors at a time. A tile's flag and value share one 64-bit word. */
#include <cuda_runtime.h>

typedef unsigned long long Word;
enum {
    THREADS = 256,
    ITEMS = 16,
    TILE = THREADS * ITEMS
};
constexpr Word TOTAL = 1ull << 32, PREFIX = 2ull << 32;

/* The sum of all the tiles before `tile`. A whole warp calls it. */
__device__ unsigned look_back(volatile Word *states, int tile, int lane) {
    unsigned sum = 0;
    for (int at = tile - 1 - lane;; at -= 32) {
        Word state;
        do {
            state = at >= 0 ? Word(states[at]) : PREFIX;
        } while (__any_sync(~0u, state == 0));
        unsigned complete = __ballot_sync(~0u, state >= PREFIX);
        unsigned part = !complete || lane < __ffs(complete) ? (unsigned)state : 0;
        for (int d = 16; d; d /= 2)
            part += __shfl_xor_sync(~0u, part, d);
        sum += part;
        if (complete)
            return sum;
    }
}

__global__ void __launch_bounds__(THREADS)
    scan(const int *__restrict__ in, int *__restrict__ out, Word *counter, Word *states, size_t n) {
    __shared__ unsigned tile, earlier, warps[THREADS / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    if (threadIdx.x == 0)
        tile = (unsigned)atomicAdd(counter, 1ull);
    __syncthreads();
    size_t first = (size_t)tile * TILE + warp * 32 * ITEMS + lane;
    unsigned v[ITEMS], carry = 0;
#pragma unroll
    for (int j = 0; j < ITEMS; j++)
        v[j] = first + 32 * j < n ? in[first + 32 * j] : 0;
#pragma unroll
    for (int j = 0; j < ITEMS; j++) {
        for (int d = 1; d < 32; d *= 2) {
            unsigned before = __shfl_up_sync(~0u, v[j], d);
            if (lane >= d)
                v[j] += before;
        }
        v[j] += carry;
        carry = __shfl_sync(~0u, v[j], 31);
    }
    if (lane == 0)
        warps[warp] = carry;
    __syncthreads();
    unsigned offset = 0, total = 0;
    for (int w = 0; w < THREADS / 32; w++) {
        if (w == warp)
            offset = total;
        total += warps[w];
    }
    if (warp == 0) {
        if (lane == 0)
            atomicExch(&states[tile], TOTAL | total);
        unsigned sum = look_back(states, tile, lane);
        if (lane == 0) {
            atomicExch(&states[tile], PREFIX | (sum + total));
            earlier = sum;
        }
    }
    __syncthreads();
    offset += earlier;
#pragma unroll
    for (int j = 0; j < ITEMS; j++)
        if (first + 32 * j < n)
            out[first + 32 * j] = v[j] + offset;
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned tiles = (n + TILE - 1) / TILE;
    Word *words = (Word *)(work + (size_t)work / 4 % 2);
    cudaMemsetAsync(words, 0, (tiles + 1) * sizeof(Word));
    scan<<<tiles, THREADS>>>(in, out, words, words + 1, n);
    return cudaGetLastError();
}
