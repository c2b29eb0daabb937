// Totals spans and groups of spans, then scans the spans last first, each finding its own offset.
#include <cuda_runtime.h>

// A warp owns a span, and a group is 256 spans.
constexpr int ROWS = 16, SPAN = 32 * ROWS, GROUP = 256, WARPS = 8;

__device__ int warp_total(int v) {
    for (int d = 16; d > 0; d /= 2)
        v += __shfl_xor_sync(~0u, v, d);
    return v;
}

__global__ void total_spans(const int *__restrict__ in, int *spans, int *groups, size_t n) {
    size_t span = (size_t)blockIdx.x * WARPS + threadIdx.y, at = span * SPAN + threadIdx.x;
    int total = 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        total += at + 32 * r < n ? in[at + 32 * r] : 0;
    total = warp_total(total);
    if (threadIdx.x == 0) {
        spans[span] = total;
        atomicAdd(&groups[span / GROUP], total);
    }
}

// Going backwards meets the end of the input while it is still in the cache.
__global__ void scan_spans(const int *__restrict__ in, int *__restrict__ out, const int *spans,
                           const int *groups, size_t n) {
    unsigned lane = threadIdx.x, span = (gridDim.x - 1 - blockIdx.x) * WARPS + threadIdx.y;
    size_t at = (size_t)span * SPAN + lane;
    int v[ROWS], carry = 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        v[r] = at + 32 * r < n ? in[at + 32 * r] : 0;
    for (unsigned g = lane; g < span / GROUP; g += 32)
        carry += groups[g];
    for (unsigned s = span / GROUP * GROUP + lane; s < span; s += 32)
        carry += spans[s];
    carry = warp_total(carry);
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        for (int d = 1; d < 32; d *= 2) {
            int earlier = __shfl_up_sync(~0u, v[r], d);
            v[r] += lane >= d ? earlier : 0;
        }
        if (at + 32 * r < n)
            out[at + 32 * r] = carry + v[r];
        carry += __shfl_sync(~0u, v[r], 31);
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned blocks = (n + WARPS * SPAN - 1) / (WARPS * SPAN), spans = blocks * WARPS;
    int *groups = work + spans;
    cudaMemsetAsync(groups, 0, (spans / GROUP + 1) * sizeof(int));
    total_spans<<<blocks, dim3(32, WARPS)>>>(in, work, groups, n);
    scan_spans<<<blocks, dim3(32, WARPS)>>>(in, out, work, groups, n);
    return cudaGetLastError();
}
