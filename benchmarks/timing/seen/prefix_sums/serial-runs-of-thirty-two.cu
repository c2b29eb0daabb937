// No shuffles or shared memory: each thread scans a run of 32, level by level, uncoalesced.
#include <cuda_runtime.h>

const int RUN = 32;

__global__ void run_totals(const int *in, int *totals, size_t n) {
    size_t r = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (r * RUN >= n)
        return;
    int sum = 0;
    for (size_t i = r * RUN; i < (r + 1) * RUN && i < n; i++)
        sum += in[i];
    totals[r] = sum;
}

__global__ void run_scans(const int *in, int *out, const int *totals, size_t n) {
    size_t r = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (r * RUN >= n)
        return;
    int sum = r == 0 ? 0 : totals[r - 1];
    for (size_t i = r * RUN; i < (r + 1) * RUN && i < n; i++)
        out[i] = sum += in[i];
}

static void scan(const int *in, int *out, int *work, size_t n) {
    size_t runs = (n + RUN - 1) / RUN, blocks = (runs + 127) / 128;
    if (runs > 1) {
        run_totals<<<blocks, 128>>>(in, work, n);
        scan(work, work, work + runs, runs);
    }
    run_scans<<<blocks, 128>>>(in, out, work, n);
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n)
        scan(in, out, work, n);
    return cudaGetLastError();
}
