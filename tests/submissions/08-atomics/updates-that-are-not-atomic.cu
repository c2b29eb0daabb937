// total_by_key adds with +=, and histogram counts in shared memory with ++. summarise_by_key merges
// with plain loads and stores. multiply_by_key swaps once, and does not try again.

// expect: total_by_key failed global-race
// expect: histogram failed shared-race
// expect: summarise_by_key failed global-race
// expect: multiply_by_key failed global-race
#include <limits.h>

template <class T> __global__ void fill(T *cells, T value) {
    cells[threadIdx.x] = value;
}

__global__ void total(const int *keys, const int *values, int *totals, size_t n) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < n)
        totals[keys[i]] += values[i];
}

extern "C" cudaError_t total_by_key(const int *keys, const int *values, int *totals, size_t n,
                                    int key_count) {
    cudaMemset(totals, 0, key_count * sizeof *totals);
    total<<<n / 256 + 1, 256>>>(keys, values, totals, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        own[bytes[i]]++;
    __syncthreads();
    atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 1024);
    count<<<64, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}

__global__ void summarise(const int *keys, const int *values, const unsigned *flags, int *lowest,
                          unsigned *common, size_t n, int key_count) {
    __shared__ int low[64];
    __shared__ unsigned bits[64];
    size_t t = threadIdx.x, i = blockIdx.x * 64 + t;
    low[t] = INT_MAX, bits[t] = ~0u;
    __syncthreads();
    if (i < n)
        atomicMin(low + keys[i], values[i]), atomicAnd(bits + keys[i], flags[i]);
    __syncthreads();
    if (t < key_count) {
        lowest[t] = min(lowest[t], low[t]);
        atomicAnd(common + t, bits[t]);
    }
}

extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    fill<<<1, key_count>>>(lowest, INT_MAX);
    fill<<<1, key_count>>>(common, ~0u);
    summarise<<<n / 64 + 1, 64>>>(keys, values, flags, lowest, common, n, key_count);
    return cudaGetLastError();
}

__device__ unsigned multiply(unsigned a, unsigned b) {
    return (unsigned long long)a * b % 1000000007;
}

__global__ void product(const int *keys, const unsigned *factors, unsigned *products, size_t n,
                        int key_count) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) {
        unsigned old = products[keys[i]];
        atomicCAS(products + keys[i], old, multiply(old, factors[i]));
    }
}

extern "C" cudaError_t multiply_by_key(const int *keys, const unsigned *factors, unsigned *products,
                                       size_t n, int key_count) {
    fill<<<1, key_count>>>(products, 1u);
    product<<<n / 256 + 1, 256>>>(keys, factors, products, n, key_count);
    return cudaGetLastError();
}
