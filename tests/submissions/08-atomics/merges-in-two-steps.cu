// Both parts are right within a block, and merge with a load and then a swap. Only blocks that run
// at the same time lose an update.

// expect: total_by_key missing
// expect: histogram missing
// expect: summarise_by_key failed global-race
// expect: multiply_by_key failed global-race
#include <limits.h>

template <class T> __global__ void fill(T *cells, T value) {
    cells[threadIdx.x] = value;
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
    if (t >= key_count)
        return;
    if (low[t] < lowest[t])
        atomicExch(lowest + t, low[t]);
    atomicAnd(common + t, bits[t]);
}

extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    fill<<<1, key_count>>>(lowest, INT_MAX);
    cudaMemset(common, 0xff, key_count * sizeof *common);
    summarise<<<n / 64 + 1, 64>>>(keys, values, flags, lowest, common, n, key_count);
    return cudaGetLastError();
}

__device__ unsigned times(unsigned a, unsigned b) {
    return (unsigned long long)a * b % 1000000007;
}

__global__ void product(const int *keys, const unsigned *factors, unsigned *products, size_t n) {
    unsigned own = 1;
    for (size_t i = blockIdx.x * 1000; i < n && i < blockIdx.x * 1000 + 1000; i++)
        own = keys[i] == threadIdx.x ? times(own, factors[i]) : own;
    unsigned old = products[threadIdx.x];
    atomicCAS(products + threadIdx.x, old, times(old, own));
}

extern "C" cudaError_t multiply_by_key(const int *keys, const unsigned *factors, unsigned *products,
                                       size_t n, int key_count) {
    fill<<<1, key_count>>>(products, 1u);
    product<<<n / 1000 + 1, key_count>>>(keys, factors, products, n);
    return cudaGetLastError();
}
