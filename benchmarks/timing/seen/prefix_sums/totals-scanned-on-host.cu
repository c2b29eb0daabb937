// Hillis-Steele tiles in shared memory; their totals go to the host to be scanned, and come back.
#include <cuda_runtime.h>
#include <numeric>
#include <vector>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t err_ = (call);                                                                 \
        if (err_ != cudaSuccess)                                                                   \
            return err_;                                                                           \
    } while (0)

__global__ void scan_tiles(const int *in, int *out, int *totals, size_t n) {
    __shared__ int s[512];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * 512 + t;
    int v = i < n ? in[i] : 0;
    for (int d = 1; d < 512; d *= 2) {
        s[t] = v;
        __syncthreads();
        if (t >= d)
            v += s[t - d];
        __syncthreads();
    }
    if (i < n)
        out[i] = v;
    if (t == 511)
        totals[blockIdx.x] = v;
}

__global__ void add_offsets(int *out, const int *totals, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= 512 && i < n)
        out[i] += totals[i / 512 - 1];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    std::vector<int> totals((n + 511) / 512);
    scan_tiles<<<totals.size(), 512>>>(in, out, work, n);
    CHECK(cudaMemcpy(totals.data(), work, totals.size() * 4, cudaMemcpyDeviceToHost));
    std::partial_sum(totals.begin(), totals.end(), totals.begin());
    CHECK(cudaMemcpy(work, totals.data(), totals.size() * 4, cudaMemcpyHostToDevice));
    add_offsets<<<(n + 255) / 256, 256>>>(out, work, n);
    return cudaGetLastError();
}
