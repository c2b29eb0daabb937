/* Spreads global atomics over sixteen copies of the bins, and adds the copies afterwards. */
#include <cuda_runtime.h>

enum {
    COPIES = 16
};

__device__ unsigned copies[COPIES][256];

__global__ void clear_kernel() {
    copies[blockIdx.x][threadIdx.x] = 0;
}

__global__ void count_kernel(const unsigned char *bytes, size_t n) {
    unsigned *own = copies[blockIdx.x % COPIES];
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        unsigned word = ((const unsigned *)bytes)[i];
        for (int shift = 0; shift < 32; shift += 8)
            atomicAdd(&own[word >> shift & 255], 1);
    }
    if (i < n % 4)
        atomicAdd(&own[bytes[n - 1 - i]], 1);
}

__global__ void merge_kernel(unsigned *bins) {
    unsigned total = 0;
    for (int c = 0; c < COPIES; c++)
        total += copies[c][threadIdx.x];
    bins[threadIdx.x] = total;
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    clear_kernel<<<COPIES, 256>>>();
    count_kernel<<<n / 1024 + 1, 256>>>(bytes, n);
    merge_kernel<<<1, 256>>>(bins);
    return cudaGetLastError();
}
