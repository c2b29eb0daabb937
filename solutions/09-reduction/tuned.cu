/* Lab 09, tuned: `sum_floats` and `prefix_sums`. Each does one addition for an element, so the aim
 * is to move each element once, with many bytes on their way at a time. */
#include <cuda_runtime.h>
#include <stdint.h>

enum {
    LANES = 32,
    THREADS = 256,
    WARPS = THREADS / LANES
};

const unsigned ALL_LANES = 0xffffffff;

/* Every lane gets the total. */
template <class T> __device__ T warp_total(T value) {
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/* A float4 or an int4 must start at a multiple of 16 bytes, as every allocation does. */
__host__ __device__ bool is_aligned(const void *pointer) {
    return (uintptr_t)pointer % 16 == 0;
}

/* ---- sum_floats
 *
 * 1. Only as many blocks start as can be resident, and each thread adds up a long stride of its
 *    own. The tree then runs once for each block, and not once for each 256 elements.
 * 2. A thread loads float4s, four before it needs any, into four separate totals.
 * 3. One block adds the blocks' totals, so the result is the same in every run. */

enum {
    SUM_BLOCKS_PER_SM = 8
};

__global__ void __launch_bounds__(THREADS)
    sum_kernel(const float *__restrict__ in, float *totals, size_t n) {
    size_t first = (size_t)blockIdx.x * THREADS + threadIdx.x, stride = (size_t)gridDim.x * THREADS;
    size_t vectors = is_aligned(in) ? n / 4 : 0;
    float4 own = {0, 0, 0, 0};
#pragma unroll 4
    for (size_t i = first; i < vectors; i += stride) {
        float4 next = ((const float4 *)in)[i];
        own = {own.x + next.x, own.y + next.y, own.z + next.z, own.w + next.w};
    }
    for (size_t i = 4 * vectors + first; i < n; i += stride)
        own.x += in[i];

    __shared__ float of_warp[WARPS];
    float total = warp_total((own.x + own.y) + (own.z + own.w));
    if (threadIdx.x % LANES == 0)
        of_warp[threadIdx.x / LANES] = total;
    __syncthreads(); /* read after write: the first warp adds up every warp's total */
    if (threadIdx.x >= LANES)
        return;
    total = warp_total(threadIdx.x < WARPS ? of_warp[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    int sms = 0;
    cudaError_t status = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    if (status != cudaSuccess)
        return status;
    unsigned blocks = min(n / (16 * THREADS) + 1, (size_t)sms * SUM_BLOCKS_PER_SM);
    sum_kernel<<<blocks, THREADS>>>(in, work, n);
    sum_kernel<<<1, THREADS>>>(work, sum, blocks);
    return cudaGetLastError();
}

/* ---- prefix_sums
 *
 * A scan in several launches goes through the data twice. Here one launch does it all, by Merrill
 * and Garland's decoupled look-back:
 *
 * 1. A block scans a tile in registers, and at once posts the tile's own total.
 * 2. It then adds up what earlier tiles have posted, going back until it meets one that has posted
 *    a total from the very start. It posts such a total in its turn.
 * 3. Tiles are handed out by a counter, and not by blockIdx, so a block only ever waits for blocks
 *    that are already running. */

enum {
    VECTORS = 10, /* int4s for each thread */
    WARP_ELEMENTS = 4 * VECTORS * LANES,
    TILE = WARPS * WARP_ELEMENTS
};

/* A post has its kind above its value, in one word, so that neither is seen without the other. */
typedef unsigned long long Post;

enum : Post {
    OWN_TOTAL = 1ull << 32,
    TOTAL_FROM_START = 2ull << 32
};

/* The total of all the tiles before this one. A whole warp calls it, and looks at 32 at a time. */
__device__ int look_back(volatile Post *posts, int tile, int own_total) {
    int lane = threadIdx.x % LANES, before = 0;
    if (lane == 0)
        posts[tile] = OWN_TOTAL | (unsigned)own_total;
    unsigned from_start = 0;
    for (int earlier = tile - 1 - lane; !from_start; earlier -= LANES) {
        Post post = TOTAL_FROM_START;
        do {
            if (earlier >= 0)
                post = posts[earlier];
        } while (__any_sync(ALL_LANES, post == 0));
        from_start = __ballot_sync(ALL_LANES, post >= TOTAL_FROM_START);
        before += warp_total(!from_start || lane < __ffs(from_start) ? (int)post : 0);
    }
    if (lane == 0)
        posts[tile] = TOTAL_FROM_START | (unsigned)(before + own_total);
    return before;
}

/* Scans the warp's elements in place, and returns their total. */
__device__ int scan_in_warp(int4 (&own)[VECTORS]) {
    int lane = threadIdx.x % LANES, total = 0;
#pragma unroll
    for (int4 &v : own) {
        v.y += v.x, v.z += v.y, v.w += v.z;
        int running = v.w;
        for (int distance = 1; distance < LANES; distance *= 2) {
            int lower = __shfl_up_sync(ALL_LANES, running, distance);
            running += lane >= distance ? lower : 0;
        }
        int before = total + running - v.w;
        v = {v.x + before, v.y + before, v.z + before, v.w + before};
        total += __shfl_sync(ALL_LANES, running, LANES - 1);
    }
    return total;
}

__device__ int4 load_guarded(const int *in, size_t i, size_t n) {
    return {i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0,
            i + 3 < n ? in[i + 3] : 0};
}

__device__ void store_guarded(int *out, size_t i, size_t n, int4 v) {
    int values[] = {v.x, v.y, v.z, v.w};
    for (int k = 0; k < 4; k++)
        if (i + k < n)
            out[i + k] = values[k];
}

__global__ void __launch_bounds__(THREADS, 4)
    scan_kernel(const int *__restrict__ in, int *__restrict__ out, Post *next_tile, Post *posts,
                size_t n) {
    __shared__ int tile, before_tile, of_warp[WARPS];
    int lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    if (threadIdx.x == 0)
        tile = atomicAdd(next_tile, 1);
    __syncthreads(); /* read after write: every thread needs the tile's number */

    size_t first = (size_t)tile * TILE + warp * WARP_ELEMENTS + 4 * lane;
    bool is_whole = (size_t)(tile + 1) * TILE <= n && is_aligned(in) && is_aligned(out);
    int4 own[VECTORS];
    if (is_whole) {
#pragma unroll
        for (int k = 0; k < VECTORS; k++)
            own[k] = ((const int4 *)(in + first))[k * LANES];
    } else {
#pragma unroll
        for (int k = 0; k < VECTORS; k++)
            own[k] = load_guarded(in, first + 4 * k * LANES, n);
    }
    int total = scan_in_warp(own);
    if (lane == 0)
        of_warp[warp] = total;
    __syncthreads(); /* read after write: each warp needs the totals of those before it */

    int before = warp_total(lane < warp ? of_warp[lane] : 0);
    if (warp == WARPS - 1) {
        int found = look_back(posts, tile, before + total);
        if (lane == 0)
            before_tile = found;
    }
    __syncthreads(); /* read after write: the last warp has found what comes before the tile */

    before += before_tile;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        int4 v = {own[k].x + before, own[k].y + before, own[k].z + before, own[k].w + before};
        if (is_whole)
            ((int4 *)(out + first))[k * LANES] = v;
        else
            store_guarded(out, first + 4 * k * LANES, n, v);
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t tiles = (n + TILE - 1) / TILE;
    Post *next_tile = (Post *)work, *posts = next_tile + 1;
    cudaError_t status = cudaMemsetAsync(work, 0, (1 + tiles) * sizeof(Post));
    if (status != cudaSuccess)
        return status;
    scan_kernel<<<tiles, THREADS>>>(in, out, next_tile, posts, n);
    return cudaGetLastError();
}
