// Counts single bytes into shared bins, with as many blocks of 384 threads as fit on the device.
#include <cuda_runtime.h>

#define BLOCK 384
#define NUM_BINS 256

__global__ void count_bytes(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned local[NUM_BINS];
    if (threadIdx.x < NUM_BINS)
        local[threadIdx.x] = 0;
    __syncthreads();

    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    while (i < n) {
        atomicAdd(&local[bytes[i]], 1u);
        i += (size_t)gridDim.x * blockDim.x;
    }
    __syncthreads();

    if (threadIdx.x < NUM_BINS && local[threadIdx.x] != 0)
        atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaError_t err = cudaMemset(bins, 0, NUM_BINS * sizeof(unsigned));
    if (err != cudaSuccess || n == 0)
        return err;
    int device = 0, sms = 1, per_sm = 1;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, count_bytes, BLOCK, 0);
    size_t blocks = (n + BLOCK - 1) / BLOCK;
    if (blocks > (size_t)sms * per_sm)
        blocks = (size_t)sms * per_sm;
    count_bytes<<<blocks, BLOCK>>>(bytes, bins, n);
    return cudaGetLastError();
}
