// total_by_key never clears its totals, and histogram returns before it does when n is 0.
// summarise_by_key sets its minima with cudaMemset. multiply_by_key trusts shared leftovers.

// expect: total_by_key failed wrong-output
// expect: says added to what was already in `totals`
// expect: histogram failed wrong-output
// expect: says `bins` was never written
// expect: summarise_by_key failed byte-fill
// expect: multiply_by_key failed uninitialized-read
#include <limits.h>

__global__ void total(const int *keys, const int *values, int *totals, size_t n) {
    for (size_t i = threadIdx.x; i < n; i += 256)
        atomicAdd(totals + keys[i], values[i]);
}

extern "C" cudaError_t total_by_key(const int *keys, const int *values, int *totals, size_t n,
                                    int key_count) {
    total<<<1, 256>>>(keys, values, totals, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *bytes, unsigned *bins, size_t n) {
    for (size_t i = threadIdx.x; i < n; i += 256)
        atomicAdd(bins + bytes[i], 1);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    if (n == 0)
        return cudaSuccess;
    cudaMemset(bins, 0, 1024);
    count<<<1, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}

__global__ void summarise(const int *keys, const int *values, const unsigned *flags, int *lowest,
                          unsigned *common, size_t n, int key_count) {
    for (size_t i = threadIdx.x; i < n; i += 256)
        atomicMin(lowest + keys[i], values[i]), atomicAnd(common + keys[i], flags[i]);
}

extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    cudaMemset(lowest, INT_MAX, key_count * sizeof *lowest);
    cudaMemset(common, 0xff, key_count * sizeof *common);
    summarise<<<1, 256>>>(keys, values, flags, lowest, common, n, key_count);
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
    for (size_t i = threadIdx.x; i < n; i += 256)
        atomic_multiply(own + keys[i], factors[i]);
    __syncthreads();
    if (threadIdx.x < key_count)
        products[threadIdx.x] = own[threadIdx.x];
}

extern "C" cudaError_t multiply_by_key(const int *keys, const unsigned *factors, unsigned *products,
                                       size_t n, int key_count) {
    product<<<1, 256>>>(keys, factors, products, n, key_count);
    return cudaGetLastError();
}
