// Each thread walks its own 128 consecutive bytes, and makes one atomic for each run of equal
// values.
#include <cuda_runtime.h>

#define SLICE 128

__global__ void count_runs(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned h[256];
    h[threadIdx.x] = 0;
    __syncthreads();
    size_t begin = ((size_t)blockIdx.x * 256 + threadIdx.x) * SLICE;
    size_t end = begin + SLICE < n ? begin + SLICE : n;
    unsigned previous = 0, run = 0;
    for (size_t i = begin; i < end; i++) {
        unsigned value = bytes[i];
        if (value != previous) {
            if (run)
                atomicAdd(&h[previous], run);
            previous = value;
            run = 0;
        }
        run++;
    }
    if (run)
        atomicAdd(&h[previous], run);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], h[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 1024);
    if (n)
        count_runs<<<(n + 256 * SLICE - 1) / (256 * SLICE), 256>>>(bytes, bins, n);
    return cudaGetLastError();
}
