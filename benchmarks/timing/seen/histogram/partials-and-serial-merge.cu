// 240 blocks write partial histograms with no global atomics, and one block adds them up.
#include <cuda_runtime.h>

const int BLOCKS = 240;
__device__ unsigned partial[BLOCKS][256];

__global__ void count(const unsigned char *bytes, size_t n) {
    __shared__ unsigned local[256];
    local[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(local + bytes[i], 1u);
    __syncthreads();
    partial[blockIdx.x][threadIdx.x] = local[threadIdx.x];
}

__global__ void merge(unsigned *bins) {
    unsigned total = 0;
    for (int b = 0; b < BLOCKS; b++)
        total += partial[b][threadIdx.x];
    bins[threadIdx.x] = total;
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    count<<<BLOCKS, 256>>>(bytes, n);
    merge<<<1, 256>>>(bins);
    return cudaGetLastError();
}
