// Right under any choices that CUDA allows. sum_rows shuffles from absent lanes and drops what it
// gets. normalise_rows sums among the lanes that have an element. The last block to finish adds up
// sum_floats. In prefix_sums each block waits for the one before it.

// expect: sum_rows passed full
// expect: normalise_rows passed full
// expect: sum_floats passed
// expect: prefix_sums passed slow
// expect: says blocks that each wait here for the one before
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void add_row(const int *in, int *sums, int length) {
    int t = threadIdx.x, total = in[blockIdx.x * length + t];
    for (int distance = 16; distance > 0; distance /= 2) {
        int other = __shfl_down_sync(~0u, total, distance);
        total += t + distance < length ? other : 0;
    }
    if (t % 32 == 0)
        atomicAdd(&sums[blockIdx.x], total);
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows == 0)
        return cudaSuccess;
    cudaMemset(sums, 0, rows * sizeof *sums);
    add_row<<<rows, length>>>(in, sums, length);
    return cudaGetLastError();
}

__global__ void normalise(const float *in, float *out, int length) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::coalesced_group busy = cg::binary_partition(warp, threadIdx.x < length);
    float own = 0;
    for (int x = threadIdx.x; x < length; x += 32)
        own += in[blockIdx.x * length + x];
    float sum = cg::reduce(busy, own, cg::plus<float>());
    for (int x = threadIdx.x; x < length; x += 32)
        out[blockIdx.x * length + x] = in[blockIdx.x * length + x] / sum;
}

extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    if (rows > 0)
        normalise<<<rows, 32>>>(in, out, length);
    return cudaGetLastError();
}

__device__ unsigned finished;

__global__ void add_floats(const float *in, float *sum, volatile float *totals, size_t n) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    float own = 0;
    for (size_t i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32)
        own += in[i];
    own = cg::reduce(warp, own, cg::plus<float>());
    if (threadIdx.x > 0)
        return;
    totals[blockIdx.x] = own;
    __threadfence();
    if (atomicInc(&finished, gridDim.x - 1) < gridDim.x - 1)
        return;
    __threadfence();
    double total = 0;
    for (unsigned block = 0; block < gridDim.x; block++)
        total += totals[block];
    *sum = total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    add_floats<<<1024, 32>>>(in, sum, work, n);
    return cudaGetLastError();
}

enum {
    TILE = 1024
};

// Each block has a pair in `chain`: its running total, and whether that is there yet.
__global__ void scan(const int *in, int *out, volatile int *chain, size_t n) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    size_t start = (size_t)blockIdx.x * TILE + threadIdx.x, end = min(start + TILE, n);
    int total = 0, before = 0;
    for (size_t i = start; i < end; i += 32)
        total += in[i];
    total = cg::reduce(warp, total, cg::plus<int>());
    if (threadIdx.x == 0) {
        while (blockIdx.x > 0 && !chain[2 * blockIdx.x - 1]) {
        }
        __threadfence();
        before = blockIdx.x > 0 ? chain[2 * blockIdx.x - 2] : 0;
        chain[2 * blockIdx.x] = before + total;
        __threadfence();
        chain[2 * blockIdx.x + 1] = 1;
    }
    before = warp.shfl(before, 0);
    for (size_t i = start; i < start + TILE; i += 32) {
        int prefix = before + cg::inclusive_scan(warp, i < n ? in[i] : 0);
        if (i < n)
            out[i] = prefix;
        before = warp.shfl(prefix, 31);
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    unsigned blocks = n / TILE + 1;
    cudaMemset(work, 0, 2 * blocks * sizeof *work);
    scan<<<blocks, 32>>>(in, out, work, n);
    return cudaGetLastError();
}
