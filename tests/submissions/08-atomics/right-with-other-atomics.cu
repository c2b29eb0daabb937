// total_by_key uploads its zeros, and adds with a loop of swaps. histogram counts in global memory,
// which is slow. summarise_by_key has blocks of one warp, and looks before it updates.
// multiply_by_key has one block, and plain stores of its results.

// expect: total_by_key passed full
// expect: histogram passed slow
// expect: summarise_by_key passed full
// expect: multiply_by_key passed full
#include <limits.h>
#include <stdlib.h>

template <class T> __global__ void fill(T *cells, T value) {
    cells[threadIdx.x] = value;
}

__global__ void total(const int *keys, const int *values, int *totals, size_t n) {
    size_t i = blockIdx.x * 100 + threadIdx.x;
    if (i >= n)
        return;
    int guess = 0, found;
    while ((found = atomicCAS(totals + keys[i], guess, guess + values[i])) != guess)
        guess = found;
}

extern "C" cudaError_t total_by_key(const int *keys, const int *values, int *totals, size_t n,
                                    int key_count) {
    void *zeros = calloc(key_count, sizeof *totals);
    cudaMemcpy(totals, zeros, key_count * sizeof *totals, cudaMemcpyHostToDevice);
    free(zeros);
    total<<<n / 100 + 1, 100>>>(keys, values, totals, n);
    return cudaGetLastError();
}

__global__ void count(const unsigned char *bytes, unsigned *bins, size_t n) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < n)
        atomicInc(bins + bytes[i], UINT_MAX);
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    fill<<<1, 256>>>(bins, 0u);
    count<<<n / 256 + 1, 256>>>(bytes, bins, n);
    return cudaGetLastError();
}

__global__ void summarise(const int *keys, const int *values, const unsigned *flags, int *lowest,
                          unsigned *common, size_t n, int key_count) {
    __shared__ int low[64];
    __shared__ unsigned cleared[64];
    size_t i = blockIdx.x * 32 + threadIdx.x;
    for (int k = threadIdx.x; k < key_count; k += 32)
        low[k] = INT_MAX, cleared[k] = 0;
    __syncwarp();
    if (i < n) {
        if (values[i] < low[keys[i]])
            atomicMin(low + keys[i], values[i]);
        atomicOr(cleared + keys[i], ~flags[i]);
    }
    __syncwarp();
    for (int k = threadIdx.x; k < key_count; k += 32) {
        if (low[k] < lowest[k])
            atomicMin(lowest + k, low[k]);
        atomicAnd(common + k, ~cleared[k]);
    }
}

extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    fill<<<1, key_count>>>(lowest, INT_MAX);
    cudaMemset(common, 0xff, key_count * sizeof *common);
    summarise<<<n / 32 + 1, 32>>>(keys, values, flags, lowest, common, n, key_count);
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

__global__ void product(const int *keys, const unsigned *factors, unsigned *products, size_t n) {
    extern __shared__ unsigned own[];
    own[threadIdx.x] = 1;
    __syncthreads();
    for (size_t i = threadIdx.x; i < n; i += blockDim.x)
        atomic_multiply(own + keys[i], factors[i]);
    __syncthreads();
    products[threadIdx.x] = own[threadIdx.x];
}

extern "C" cudaError_t multiply_by_key(const int *keys, const unsigned *factors, unsigned *products,
                                       size_t n, int key_count) {
    product<<<1, key_count, key_count * sizeof *products>>>(keys, factors, products, n);
    return cudaGetLastError();
}
