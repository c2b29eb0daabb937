// Kahan sums in only 64 blocks; thread 0 of each adds up its block serially, in double.
#include <cuda_runtime.h>

__global__ void kahan(const float *in, float *out, size_t n) {
    __shared__ float sums[512];
    float sum = 0, lost = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float term = in[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        double total = 0;
        for (unsigned t = 0; t < blockDim.x; t++)
            total += sums[t];
        out[blockIdx.x] = total;
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    kahan<<<64, 512>>>(in, work, n);
    kahan<<<1, 64>>>(work, sum, 64);
    return cudaGetLastError();
}
