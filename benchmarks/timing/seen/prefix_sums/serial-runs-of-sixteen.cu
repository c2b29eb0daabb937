// No shared memory or shuffles: a thread totals 16 consecutive ints, and later scans them from its
// offset.
#include <cuda_runtime.h>

const int RUN = 16;

__global__ void total_runs(const int *in, int *totals, size_t n) {
    size_t run = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (run * RUN >= n)
        return;
    int total = 0;
    for (size_t i = run * RUN; i < (run + 1) * RUN && i < n; i++)
        total += in[i];
    totals[run] = total;
}

__global__ void scan_runs(const int *in, int *out, const int *totals, size_t n) {
    size_t run = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (run * RUN >= n)
        return;
    int total = run ? totals[run - 1] : 0;
    for (size_t i = run * RUN; i < (run + 1) * RUN && i < n; i++) {
        total += in[i];
        out[i] = total;
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    size_t runs = (n + RUN - 1) / RUN, blocks = (runs + 127) / 128;
    if (runs > 1) {
        total_runs<<<blocks, 128>>>(in, work, n);
        prefix_sums(work, work, work + runs, runs);
    }
    scan_runs<<<blocks, 128>>>(in, out, work, n);
    return cudaGetLastError();
}
