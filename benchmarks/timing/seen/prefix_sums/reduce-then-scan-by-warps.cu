// Warps own stretches of 2048: total them, scan the totals recursively, then scan with a carry.
#include <cuda_runtime.h>

constexpr int STRETCH = 2048;

__global__ void totals_of(const int *in, int *totals, size_t n) {
    size_t w = blockIdx.x * 4 + threadIdx.y;
    int sum = 0;
#pragma unroll 8
    for (int k = 0; k < STRETCH; k += 32) {
        size_t i = w * STRETCH + k + threadIdx.x;
        if (i < n)
            sum += in[i];
    }
    for (int d = 16; d; d >>= 1)
        sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x == 0)
        totals[w] = sum;
}

__global__ void scan(const int *in, int *out, const int *scanned, size_t n) {
    size_t w = blockIdx.x * 4 + threadIdx.y, end = min(n, (w + 1) * STRETCH);
    if (w * STRETCH >= n)
        return;
    int lane = threadIdx.x, carry = w ? scanned[w - 1] : 0;
    for (size_t at = w * STRETCH; at < end; at += 256) {
        int v[8];
        for (int k = 0; k < 8; k++)
            v[k] = at + 32 * k + lane < end ? in[at + 32 * k + lane] : 0;
#pragma unroll
        for (int k = 0; k < 8; k++) {
            for (int d = 1; d < 32; d <<= 1) {
                int other = __shfl_up_sync(~0u, v[k], d);
                v[k] += lane >= d ? other : 0;
            }
            if (at + 32 * k + lane < end)
                out[at + 32 * k + lane] = carry + v[k];
            carry += __shfl_sync(~0u, v[k], 31);
        }
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t warps = (n + STRETCH - 1) / STRETCH, blocks = (warps + 3) / 4;
    if (warps > 1) {
        totals_of<<<blocks, dim3(32, 4)>>>(in, work, n);
        cudaError_t err = prefix_sums(work, work, work + 4 * blocks, warps);
        if (err != cudaSuccess)
            return err;
    }
    scan<<<blocks, dim3(32, 4)>>>(in, out, work, n);
    return cudaGetLastError();
}
