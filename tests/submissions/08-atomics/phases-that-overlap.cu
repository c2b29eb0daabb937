// total_by_key clears its totals in the kernel that adds to them. histogram and summarise_by_key
// merge before their block has finished. multiply_by_key starts before its ones are in place.

// expect: total_by_key failed global-race
// expect: histogram failed shared-race
// expect: summarise_by_key failed shared-race
// expect: multiply_by_key failed shared-race
#include <limits.h>

template <class T> __global__ void fill(T *cells, T value) {
    cells[threadIdx.x] = value;
}

__global__ void total(const int *keys, const int *values, int *totals, size_t n, int key_count) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < key_count)
        totals[i] = 0;
    __syncthreads();
    if (i < n)
        atomicAdd(totals + keys[i], values[i]);
}

extern "C" cudaError_t total_by_key(const int *keys, const int *values, int *totals, size_t n,
                                    int key_count) {
    total<<<(n + key_count) / 256 + 1, 256>>>(keys, values, totals, n, key_count);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(own + bytes[i], 1);
    atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaMemset(bins, 0, 1024);
    count<<<64, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}

__global__ void summarise(const int *keys, const int *values, const unsigned *flags, int *lowest,
                          unsigned *common, size_t n, int key_count) {
    __shared__ int low[256];
    __shared__ unsigned bits[256];
    size_t t = threadIdx.x, i = blockIdx.x * 256 + t;
    low[t] = INT_MAX, bits[t] = ~0u;
    __syncthreads();
    if (i < n)
        atomicMin(low + keys[i], values[i]), atomicAnd(bits + keys[i], flags[i]);
    if (t < key_count)
        atomicMin(lowest + t, low[t]), atomicAnd(common + t, bits[t]);
}

extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    fill<<<1, key_count>>>(lowest, INT_MAX);
    fill<<<1, key_count>>>(common, ~0u);
    summarise<<<n / 256 + 1, 256>>>(keys, values, flags, lowest, common, n, key_count);
    return cudaGetLastError();
}

__device__ unsigned multiply(unsigned a, unsigned b) {
    return (unsigned long long)a * b % 1000000007;
}

__device__ void atomic_multiply(unsigned *cell, unsigned factor) {
    for (unsigned guess = 1, found;
         (found = atomicCAS(cell, guess, multiply(guess, factor))) != guess;)
        guess = found;
}

__global__ void product(const int *keys, const unsigned *factors, unsigned *products, size_t n,
                        int key_count) {
    __shared__ unsigned own[64];
    size_t t = threadIdx.x, i = blockIdx.x * 256 + t;
    if (t < key_count)
        own[t] = 1;
    if (i < n)
        atomic_multiply(own + keys[i], factors[i]);
    __syncthreads();
    if (t < key_count)
        atomic_multiply(products + t, own[t]);
}

extern "C" cudaError_t multiply_by_key(const int *keys, const unsigned *factors, unsigned *products,
                                       size_t n, int key_count) {
    fill<<<1, key_count>>>(products, 1u);
    product<<<n / 256 + 1, 256>>>(keys, factors, products, n, key_count);
    return cudaGetLastError();
}
