/* Sums segments of 2048, scans the sums, and has a warp walk each segment with a carry. */
#include <cuda_runtime.h>

enum {
    SEGMENT = 2048
};

__global__ void totals_kernel(const int *in, int *totals, size_t n) {
    size_t segment = (size_t)blockIdx.x * 4 + threadIdx.y, start = segment * SEGMENT;
    if (start >= n)
        return;
    int own = 0;
    for (int k = threadIdx.x; k < SEGMENT; k += 32)
        own += start + k < n ? in[start + k] : 0;
    for (int d = 16; d > 0; d /= 2)
        own += __shfl_xor_sync(0xffffffff, own, d);
    if (threadIdx.x == 0)
        totals[segment] = own;
}

__global__ void walk_kernel(const int *in, int *out, const int *totals, size_t n) {
    size_t segment = (size_t)blockIdx.x * 4 + threadIdx.y, start = segment * SEGMENT;
    if (start >= n)
        return;
    int lane = threadIdx.x, carry = segment > 0 ? totals[segment - 1] : 0;
    for (int k = 0; k < SEGMENT; k += 32) {
        size_t i = start + k + lane;
        int value = i < n ? in[i] : 0;
        for (int d = 1; d < 32; d *= 2) {
            int earlier = __shfl_up_sync(0xffffffff, value, d);
            if (lane >= d)
                value += earlier;
        }
        if (i < n)
            out[i] = carry + value;
        carry += __shfl_sync(0xffffffff, value, 31);
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t segments = (n + SEGMENT - 1) / SEGMENT;
    unsigned blocks = (segments + 3) / 4;
    if (segments > 1) {
        totals_kernel<<<blocks, dim3(32, 4)>>>(in, work, n);
        cudaError_t status = prefix_sums(work, work, work + segments, segments);
        if (status != cudaSuccess)
            return status;
    }
    walk_kernel<<<blocks, dim3(32, 4)>>>(in, out, work, n);
    return cudaGetLastError();
}
