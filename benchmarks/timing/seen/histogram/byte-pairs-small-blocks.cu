// Reads two bytes at a time in blocks of 128 threads, after a kernel has cleared the bins.
#include <cuda_runtime.h>

const int kBins = 256;
const int kThreads = 128;
const int kMaxBlocks = 1500;

__global__ void clear_bins(unsigned *bins) {
    bins[threadIdx.x] = 0;
}

__global__ void count_pairs(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned counts[kBins];
    for (int b = threadIdx.x; b < kBins; b += kThreads)
        counts[b] = 0;
    __syncthreads();

    const unsigned short *pairs = reinterpret_cast<const unsigned short *>(bytes);
    size_t id = blockIdx.x * kThreads + threadIdx.x;
    for (size_t i = id; i < n / 2; i += gridDim.x * kThreads) {
        unsigned pair = pairs[i];
        atomicAdd(counts + (pair & 0xff), 1);
        atomicAdd(counts + (pair >> 8), 1);
    }
    if (id == 0 && n % 2 == 1)
        atomicAdd(counts + bytes[n - 1], 1);
    __syncthreads();

    for (int b = threadIdx.x; b < kBins; b += kThreads)
        atomicAdd(bins + b, counts[b]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    clear_bins<<<1, kBins>>>(bins);
    size_t wanted = n / (2 * kThreads) + 1;
    int blocks = wanted > kMaxBlocks ? kMaxBlocks : (int)wanted;
    count_pairs<<<blocks, kThreads>>>(bytes, bins, n);
    return cudaGetLastError();
}
