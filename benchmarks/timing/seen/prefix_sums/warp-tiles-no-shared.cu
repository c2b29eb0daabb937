/* Treats each warp as a tile of 32, with no shared memory, and recurses on the totals. */
#include <cuda_runtime.h>

__global__ void scan_kernel(const int *in, int *out, int *totals, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32, value = i < n ? in[i] : 0;
    for (int d = 1; d < 32; d *= 2) {
        int earlier = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d)
            value += earlier;
    }
    if (i < n)
        out[i] = value;
    if (lane == 31 && i - 31 < n)
        totals[i / 32] = value;
}

__global__ void add_kernel(int *out, const int *totals, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= 32 && i < n)
        out[i] += totals[i / 32 - 1];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t warps = (n + 31) / 32;
    unsigned blocks = (n + 127) / 128;
    scan_kernel<<<blocks, 128>>>(in, out, work, n);
    if (warps > 1) {
        cudaError_t status = prefix_sums(work, work, work + warps, warps);
        if (status != cudaSuccess)
            return status;
        add_kernel<<<blocks, 128>>>(out, work, n);
    }
    return cudaGetLastError();
}
