// Byte loads in a while loop, with only two 256-thread blocks an SM; thread 0 clears the bins
// alone.
#include <cuda_runtime.h>

__global__ void hist(const unsigned char *data, unsigned *bins, long long n) {
    extern __shared__ unsigned temp[];
    if (threadIdx.x == 0)
        for (int b = 0; b < 256; b++)
            temp[b] = 0;
    __syncthreads();
    long long i = threadIdx.x + blockIdx.x * blockDim.x;
    int stride = blockDim.x * gridDim.x;
    while (i < n) {
        atomicAdd(&temp[data[i]], 1);
        i += stride;
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], temp[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    static int sms;
    if (!sms)
        cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    hist<<<2 * sms, 256, 256 * sizeof(unsigned)>>>(bytes, bins, n);
    return cudaDeviceSynchronize();
}
