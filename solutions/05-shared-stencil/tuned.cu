/* Lab 05, tuned: `stencil_1d` and `diffuse_rows`. Par is bound by shared memory in both. Here they
 * use so little of it that reading the input and writing the output is all that takes time. */
#include <cuda_runtime.h>

enum {
    THREADS = 256,
    WARP = 32,
    WARPS = THREADS / WARP
};

const unsigned WHOLE_WARP = 0xffffffff;

/* ---- stencil_1d
 *
 * 1. A window's sum is the difference of two running totals: two reads, whatever the radius. The
 *    totals are unsigned, so that they may wrap round and still differ by the right amount.
 * 2. A thread loads two int4s, which keeps enough bytes on their way to fill the memory's pipes. */

enum {
    MARGIN = 64, /* the largest radius */
    PIECES = 2,
    TILE = 4 * PIECES * THREADS,
    MIDDLE = TILE - 2 * MARGIN
};

/* in[first .. first + 3], with 0 outside the array. `first` is a multiple of 4. */
__device__ uint4 load_four(const int *in, long long first, long long n) {
    if (first >= 0 && first + 4 <= n)
        return *(const uint4 *)(in + first);
    auto at = [=](long long i) { return i >= 0 && i < n ? in[i] : 0; };
    return make_uint4(at(first), at(first + 1), at(first + 2), at(first + 3));
}

/* The sum of `value` over this lane and those before it. */
__device__ unsigned sum_up_to_lane(unsigned value) {
    for (int distance = 1; distance < WARP; distance *= 2) {
        unsigned earlier = __shfl_up_sync(WHOLE_WARP, value, distance);
        if (threadIdx.x % WARP >= distance)
            value += earlier;
    }
    return value;
}

__global__ void stencil_kernel(const int *__restrict__ in, int *__restrict__ out, long long n,
                               int radius) {
    __shared__ __align__(16) unsigned before[TILE + 1]; /* the sum of the tile's first k values */
    __shared__ unsigned warp_sums[WARPS];
    long long start = (long long)blockIdx.x * MIDDLE - MARGIN;
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    int mine = 4 * (warp * PIECES * WARP + lane); /* a warp's pieces lie one after another */

    uint4 values[PIECES];
    for (int p = 0; p < PIECES; p++)
        values[p] = load_four(in, start + mine + 4 * WARP * p, n);
    unsigned earlier[PIECES], in_warp = 0;
    for (int p = 0; p < PIECES; p++) {
        unsigned own = values[p].x + values[p].y + values[p].z + values[p].w;
        unsigned so_far = in_warp + sum_up_to_lane(own);
        earlier[p] = so_far - own;
        in_warp = __shfl_sync(WHOLE_WARP, so_far, WARP - 1);
    }
    if (lane == 0)
        warp_sums[warp] = in_warp;
    __syncthreads(); /* read after write: a warp needs the sums of those before it */

    unsigned base = 0;
    for (int w = 0; w < WARPS; w++)
        base += w < warp ? warp_sums[w] : 0;
    for (int p = 0; p < PIECES; p++) {
        unsigned a = base + earlier[p], b = a + values[p].x, c = b + values[p].y;
        *(uint4 *)&before[mine + 4 * WARP * p] = make_uint4(a, b, c, c + values[p].z);
    }
    if (threadIdx.x == THREADS - 1)
        before[TILE] = base + in_warp;
    __syncthreads(); /* read after write: a window's ends are other threads' totals */

    int end = MARGIN + min((long long)MIDDLE, n - start - MARGIN);
#pragma unroll
    for (int round = 0; round < TILE / THREADS; round++) {
        int k = MARGIN + round * THREADS + threadIdx.x;
        if (k < end)
            out[start + k] = before[k + radius + 1] - before[k - radius];
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil_kernel<<<(n + MIDDLE - 1) / MIDDLE, THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}

/* ---- diffuse_rows
 *
 * A warp keeps a whole row in registers, a run of EACH values in every lane. Only the two ends of a
 * run need another lane's value, and a shuffle brings it: no shared memory, and no barrier. */

template <int EACH> __device__ void take_step(float (&run)[EACH], int lane, int inside) {
    float left = __shfl_up_sync(WHOLE_WARP, run[EACH - 1], 1);
    float beyond = __shfl_down_sync(WHOLE_WARP, run[0], 1);
    left = lane == 0 ? 0.0f : left;
    beyond = lane == WARP - 1 ? 0.0f : beyond;
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        float old = run[k], right = k + 1 < EACH ? run[k + 1] : beyond;
        run[k] = k < inside ? 0.25f * (left + 2.0f * old + right) : 0.0f;
        left = old;
    }
}

/* A FULL row has EACH values for every lane, so it needs no guards, and moves as float4s. */
template <int EACH, bool FULL>
__global__ void diffuse_kernel(const float *__restrict__ in, float *__restrict__ out, int rows,
                               int length, int steps) {
    int row = blockIdx.x * WARPS + threadIdx.x / WARP, lane = threadIdx.x % WARP;
    if (row >= rows)
        return;
    size_t first = (size_t)row * length + lane * EACH;
    int inside = FULL ? EACH : length - lane * EACH;
    __align__(16) float run[EACH];
#pragma unroll
    for (int k = 0; k < EACH; k += FULL ? 4 : 1) {
        if (FULL)
            *(float4 *)&run[k] = *(const float4 *)&in[first + k];
        else
            run[k] = k < inside ? in[first + k] : 0.0f;
    }

    for (int step = 0; step < steps; step++)
        take_step(run, lane, inside);

#pragma unroll
    for (int k = 0; k < EACH; k += FULL ? 4 : 1) {
        if (FULL)
            *(float4 *)&out[first + k] = *(float4 *)&run[k];
        else if (k < inside)
            out[first + k] = run[k];
    }
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    auto kernel = length == 8 * WARP  ? diffuse_kernel<8, true>
                  : length < 8 * WARP ? diffuse_kernel<8, false>
                                      : diffuse_kernel<32, false>;
    kernel<<<(rows + WARPS - 1) / WARPS, THREADS>>>(in, out, rows, length, steps);
    return cudaGetLastError();
}
