// Single pass: tiles of 3840 publish flag and value in one word, and a warp looks back 32 at once.
#include <cuda_runtime.h>

using Word = unsigned long long;
constexpr int ITEMS = 15, TILE = 256 * ITEMS;
constexpr Word OWN = 1ull << 32, FULL = 2ull << 32;

__global__ void scan(const int *in, int *out, Word *state, size_t n) {
    __shared__ unsigned s[TILE], warps[8], ticket, before;
    int t = threadIdx.x, lane = t % 32;
    if (t == 0)
        ticket = atomicAdd(state, 1ull);
    __syncthreads();
    int tile = ticket;
    Word *status = state + 1;
    size_t base = (size_t)tile * TILE;
    for (int j = t; j < TILE; j += 256)
        s[j] = base + j < n ? in[base + j] : 0;
    __syncthreads();
    unsigned v[ITEMS], mine = 0;
    for (int k = 0; k < ITEMS; k++)
        v[k] = mine += s[t * ITEMS + k];
    unsigned upto = mine;
    for (int d = 1; d < 32; d *= 2) {
        unsigned other = __shfl_up_sync(~0u, upto, d);
        if (lane >= d)
            upto += other;
    }
    if (lane == 31)
        warps[t / 32] = upto;
    __syncthreads();
    if (t < 32) {
        unsigned total = 0, sum = 0, done = 0;
        for (int w = 0; w < 8; w++)
            total += warps[w];
        if (t == 0)
            atomicExch(status + tile, OWN | total);
        for (int p = tile - 1 - lane; !done; p -= 32) {
            Word w = FULL;
            if (p >= 0)
                do
                    w = *(volatile Word *)(status + p);
                while (w == 0);
            done = __ballot_sync(~0u, w >= FULL);
            if (!done || lane < __ffs(done))
                sum += (unsigned)w;
        }
        for (int d = 16; d; d /= 2)
            sum += __shfl_xor_sync(~0u, sum, d);
        if (t == 0) {
            atomicExch(status + tile, FULL | (sum + total));
            before = sum;
        }
    }
    __syncthreads();
    unsigned offset = before + upto - mine;
    for (int w = 0; w < t / 32; w++)
        offset += warps[w];
    for (int k = 0; k < ITEMS; k++)
        s[t * ITEMS + k] = v[k] + offset;
    __syncthreads();
    for (int j = t; j < TILE && base + j < n; j += 256)
        out[base + j] = s[j];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t tiles = (n + TILE - 1) / TILE;
    cudaMemsetAsync(work, 0, (tiles + 1) * sizeof(Word));
    scan<<<tiles, 256>>>(in, out, (Word *)work, n);
    return cudaGetLastError();
}
