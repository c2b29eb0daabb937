// total_by_key adds in 64 bits, and the host narrows the totals. histogram stores each block's bins
// for a second kernel, and its result goes by way of the host. summarise_by_key works in managed
// memory. multiply_by_key takes a lock for each key.

// expect: total_by_key passed full
// expect: histogram passed
// expect: summarise_by_key passed full
// expect: multiply_by_key passed full
#include <limits.h>
#include <stdlib.h>

typedef unsigned long long Wide;

__global__ void total(const int *keys, const int *values, Wide *totals, size_t n) {
    size_t i = blockIdx.x * 1024 + threadIdx.x;
    if (i < n)
        atomicAdd(totals + keys[i], (Wide)values[i]);
}

extern "C" cudaError_t total_by_key(const int *keys, const int *values, int *totals, size_t n,
                                    int key_count) {
    Wide *wide, *wide_h = (Wide *)malloc(key_count * sizeof(Wide));
    int *narrow = (int *)malloc(key_count * sizeof(int));
    cudaMalloc(&wide, key_count * sizeof(Wide));
    cudaMemset(wide, 0, key_count * sizeof(Wide));
    total<<<n / 1024 + 1, 1024>>>(keys, values, wide, n);
    cudaMemcpy(wide_h, wide, key_count * sizeof(Wide), cudaMemcpyDeviceToHost);
    for (int k = 0; k < key_count; k++)
        narrow[k] = (int)wide_h[k];
    cudaMemcpy(totals, narrow, key_count * sizeof(int), cudaMemcpyHostToDevice);
    free(wide_h), free(narrow);
    return cudaFree(wide);
}

__device__ unsigned of_block[1024][256], of_grid[256];

__global__ void count(const unsigned char *bytes, size_t n) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        atomicAdd(own + bytes[i], 1);
    __syncthreads();
    of_block[blockIdx.x][threadIdx.x] = own[threadIdx.x];
}

__global__ void merge(int blocks) {
    unsigned sum = 0;
    for (int block = 0; block < blocks; block++)
        sum += of_block[block][threadIdx.x];
    of_grid[threadIdx.x] = sum;
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    unsigned bins_h[256];
    int blocks = min(n / 256 + 1, (size_t)1024);
    count<<<blocks, 256>>>(bytes, n);
    merge<<<1, 256>>>(blocks);
    cudaMemcpyFromSymbol(bins_h, of_grid, sizeof bins_h);
    return cudaMemcpy(bins, bins_h, sizeof bins_h, cudaMemcpyHostToDevice);
}

struct Summary {
    int lowest[64];
    unsigned common[64];
};

__global__ void summarise(const int *keys, const int *values, const unsigned *flags, Summary *all,
                          size_t n) {
    __shared__ Summary own;
    int t = threadIdx.x;
    own.lowest[t] = INT_MAX, own.common[t] = ~0u;
    __syncthreads();
    for (size_t i = blockIdx.x * 64 + t; i < n; i += gridDim.x * 64)
        atomicMin(own.lowest + keys[i], values[i]), atomicAnd(own.common + keys[i], flags[i]);
    __syncthreads();
    atomicMin(all->lowest + t, own.lowest[t]), atomicAnd(all->common + t, own.common[t]);
}

extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    Summary *all;
    cudaMallocManaged(&all, sizeof *all);
    for (int k = 0; k < 64; k++)
        all->lowest[k] = INT_MAX, all->common[k] = ~0u;
    summarise<<<7, 64>>>(keys, values, flags, all, n);
    cudaMemcpy(lowest, all->lowest, key_count * sizeof *lowest, cudaMemcpyDefault);
    cudaMemcpy(common, all->common, key_count * sizeof *common, cudaMemcpyDefault);
    return cudaFree(all);
}

__device__ unsigned multiply(unsigned a, unsigned b) {
    return (unsigned long long)a * b % 1000000007;
}

__global__ void product(const int *keys, const unsigned *factors, unsigned *products, size_t n,
                        int key_count) {
    __shared__ unsigned own[64];
    __shared__ int locks[64];
    int t = threadIdx.x;
    own[t] = 1, locks[t] = 0;
    __syncthreads();
    for (size_t i = t; i < n; i += 64) {
        int key = keys[i];
        while (atomicCAS(locks + key, 0, 1) != 0) {
        }
        __threadfence_block();
        own[key] = multiply(own[key], factors[i]);
        __threadfence_block();
        atomicExch(locks + key, 0);
    }
    __syncthreads();
    if (t < key_count)
        products[t] = own[t];
}

extern "C" cudaError_t multiply_by_key(const int *keys, const unsigned *factors, unsigned *products,
                                       size_t n, int key_count) {
    product<<<1, 64>>>(keys, factors, products, n, key_count);
    return cudaGetLastError();
}
