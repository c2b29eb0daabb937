/* Lab 08: atomics. Many threads update one cell, in any order, and no update is lost.
 * Every pointer here is a device pointer, and a part may return before its kernel has finished. */
#include <cuda_runtime.h>
#include <limits.h>

enum {
    THREADS = 256,
    MOST_BLOCKS = 1024
};

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

/* ---- Part 1: add in global memory. */

__global__ void total_kernel(const int *keys, const int *values, int *totals, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&totals[keys[i]], values[i]);
}

/* totals[k] = the sum of the values whose key is k, or 0 if there are none. */
extern "C" cudaError_t total_by_key(const int *keys, const int *values, int *totals, size_t n,
                                    int key_count) {
    cudaError_t status = cudaMemset(totals, 0, key_count * sizeof(int));
    if (status != cudaSuccess || n == 0)
        return status;
    total_kernel<<<blocks_for(n, THREADS), THREADS>>>(keys, values, totals, n);
    return cudaGetLastError();
}

/* ---- Part 2: a private copy for each block. */

enum {
    BINS = 256
};

__global__ void histogram_kernel(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned block_bins[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        block_bins[bin] = 0;
    __syncthreads(); /* write after write: a late zero must not wipe out another thread's count */

    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        atomicAdd(&block_bins[bytes[i]], 1);
    __syncthreads(); /* read after write: any thread may still be counting into any bin */

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&bins[bin], block_bins[bin]);
}

/* bins[b] = how many of the n bytes equal b, for each of the BINS values of b. */
extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    cudaError_t status = cudaMemset(bins, 0, BINS * sizeof(unsigned));
    if (status != cudaSuccess || n == 0)
        return status;
    /* Each block costs BINS global atomics, so use no more than will keep the device busy. */
    unsigned blocks = min(blocks_for(n, THREADS), MOST_BLOCKS);
    histogram_kernel<<<blocks, THREADS>>>(bytes, bins, n);
    return cudaGetLastError();
}

/* ---- Part 3: other operations, and what they start from. */

enum {
    MOST_KEYS = 64
};

/* Each operation starts from its identity: the value that any other replaces. */
__global__ void start_summary_kernel(int *lowest, unsigned *common) {
    lowest[threadIdx.x] = INT_MAX;
    common[threadIdx.x] = ~0u;
}

__global__ void summary_kernel(const int *keys, const int *values, const unsigned *flags,
                               int *lowest, unsigned *common, size_t n, int key_count) {
    __shared__ int block_lowest[MOST_KEYS];
    __shared__ unsigned block_common[MOST_KEYS];
    int t = threadIdx.x;
    if (t < key_count) {
        block_lowest[t] = INT_MAX;
        block_common[t] = ~0u;
    }
    __syncthreads(); /* write after write: a late identity must not wipe out an update */

    size_t i = (size_t)blockIdx.x * blockDim.x + t;
    if (i < n) {
        int key = keys[i];
        atomicMin(&block_lowest[key], values[i]);
        atomicAnd(&block_common[key], flags[i]);
    }
    __syncthreads(); /* read after write: any thread may still be updating any key */

    if (t < key_count) {
        atomicMin(&lowest[t], block_lowest[t]);
        atomicAnd(&common[t], block_common[t]);
    }
}

/* Over the elements whose key is k, lowest[k] = the least value, and common[k] = the bits that are
 * set in all their flags. With no such element they are INT_MAX and all ones. key_count is 1 to
 * MOST_KEYS. */
extern "C" cudaError_t summarise_by_key(const int *keys, const int *values, const unsigned *flags,
                                        int *lowest, unsigned *common, size_t n, int key_count) {
    /* A kernel of its own, since no barrier can make other blocks wait for these stores. */
    start_summary_kernel<<<1, key_count>>>(lowest, common);
    if (n > 0)
        summary_kernel<<<blocks_for(n, THREADS), THREADS>>>(keys, values, flags, lowest, common, n,
                                                            key_count);
    return cudaGetLastError();
}

/* ---- Part 4: an atomic of your own. */

__device__ unsigned multiply(unsigned a, unsigned b) {
    const unsigned modulus = 1000000007;
    return (unsigned)((unsigned long long)a * b % modulus);
}

/* *cell = multiply(*cell, factor), as one step. The cell may be in shared or in global memory. */
__device__ void atomic_multiply(unsigned *cell, unsigned factor) {
    unsigned found = *cell; /* only a guess: the swap checks it */
    unsigned assumed;
    do {
        assumed = found;
        found = atomicCAS(cell, assumed, multiply(assumed, factor));
    } while (found != assumed);
}

__global__ void start_products_kernel(unsigned *products) {
    products[threadIdx.x] = 1;
}

__global__ void product_kernel(const int *keys, const unsigned *factors, unsigned *products,
                               size_t n, int key_count) {
    __shared__ unsigned block_products[MOST_KEYS];
    int t = threadIdx.x;
    if (t < key_count)
        block_products[t] = 1;
    __syncthreads(); /* write after write: a late 1 must not wipe out a product */

    size_t i = (size_t)blockIdx.x * blockDim.x + t;
    if (i < n)
        atomic_multiply(&block_products[keys[i]], factors[i]);
    __syncthreads(); /* read after write: any thread may still be updating any key */

    if (t < key_count)
        atomic_multiply(&products[t], block_products[t]);
}

/* products[k] = the product, modulo 1,000,000,007, of the factors whose key is k, or 1 if there are
 * none. key_count is 1 to MOST_KEYS. */
extern "C" cudaError_t multiply_by_key(const int *keys, const unsigned *factors, unsigned *products,
                                       size_t n, int key_count) {
    start_products_kernel<<<1, key_count>>>(products);
    if (n > 0)
        product_kernel<<<blocks_for(n, THREADS), THREADS>>>(keys, factors, products, n, key_count);
    return cudaGetLastError();
}
