/* Lab 09: reduction and scan. Threads combine values in pairs, so n of them take log n steps.
 * Every pointer here is a device pointer, and a part may return before its kernel has finished. */
#include <cuda_runtime.h>

enum {
    THREADS = 256,
    WARP = 32,
    WARPS = THREADS / WARP,
    MOST_BLOCKS = 1024
};

const unsigned WHOLE_WARP = 0xffffffff;

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

/* ---- Part 1: a tree in shared memory. */

enum {
    LONGEST_ROW = 1024
};

/* A block for each row, and a thread for each of its elements. */
__global__ void sum_rows_kernel(const int *in, int *sums, int length) {
    __shared__ int partial[LONGEST_ROW];
    int t = threadIdx.x;
    partial[t] = in[(size_t)blockIdx.x * length + t];

    /* Fold the upper half onto the lower, so that the threads at work fill the first few warps. */
    for (int left = length; left > 1;) {
        int kept = (left + 1) / 2; /* the middle one of an odd number has no partner */
        __syncthreads();           /* read after write: another thread wrote the partner */
        if (t + kept < left)
            partial[t] += partial[t + kept];
        left = kept;
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

/* sums[r] = the sum of row r, which is `length` ints, 1 to LONGEST_ROW, from index r * length. */
extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows == 0)
        return cudaSuccess;
    sum_rows_kernel<<<rows, length>>>(in, sums, length);
    return cudaGetLastError();
}

/* ---- Part 2: a tree in a warp's registers. */

/* Gives every lane the sum of all the lanes' values. The whole warp must call it. */
__device__ float warp_sum(float value) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, distance);
    return value;
}

/* A warp for each row. */
__global__ void normalise_kernel(const float *in, float *out, int rows, int length) {
    int row = blockIdx.x * WARPS + threadIdx.x / WARP, lane = threadIdx.x % WARP;
    if (row >= rows)
        return; /* a whole warp leaves, so no shuffle misses a lane */
    size_t start = (size_t)row * length;

    float own = 0.0f;
    for (int column = lane; column < length; column += WARP)
        own += in[start + column];
    float sum = warp_sum(own);
    for (int column = lane; column < length; column += WARP)
        out[start + column] = in[start + column] / sum;
}

/* Divides each row of `length` positive floats, 1 or more, by its own sum. */
extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    if (rows == 0)
        return cudaSuccess;
    normalise_kernel<<<blocks_for(rows, WARPS), THREADS>>>(in, out, rows, length);
    return cudaGetLastError();
}

/* ---- Part 3: a whole array. */

/* totals[b] = the sum of the elements that block b meets in a grid-stride loop. */
__global__ void sum_kernel(const float *in, float *totals, size_t n) {
    __shared__ float warp_totals[WARPS];
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;

    float own = 0.0f;
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        own += in[i];

    float warp_total = warp_sum(own);
    if (lane == 0)
        warp_totals[warp] = warp_total;
    __syncthreads(); /* read after write: the first warp adds up what all the warps stored */

    if (warp == 0) {
        float total = warp_sum(lane < WARPS ? warp_totals[lane] : 0.0f);
        if (lane == 0)
            totals[blockIdx.x] = total;
    }
}

/* *sum = the sum of n positive floats, or 0 if there are none. `work` has room for n + 1024. */
extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    unsigned blocks = min(blocks_for(n, THREADS), MOST_BLOCKS);
    if (blocks > 0)
        sum_kernel<<<blocks, THREADS>>>(in, work, n);
    /* A second launch, and no atomics: the order is fixed, so each run gives the same bits. */
    sum_kernel<<<1, THREADS>>>(work, sum, blocks);
    return cudaGetLastError();
}

/* ---- Part 4: every prefix. */

/* Gives each lane the sum of its own value and all earlier lanes'. The whole warp must call it. */
__device__ int warp_scan(int value) {
    int lane = threadIdx.x % WARP;
    for (int distance = 1; distance < WARP; distance *= 2) {
        int earlier = __shfl_up_sync(WHOLE_WARP, value, distance);
        if (lane >= distance)
            value += earlier;
    }
    return value;
}

/* Scans each tile of THREADS elements by itself, and stores its sum in totals[blockIdx.x]. `in` and
 * `out` may be the same array. */
__global__ void scan_tiles_kernel(const int *in, int *out, int *totals, size_t n) {
    __shared__ int warp_totals[WARPS];
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;

    /* Threads past the end stay, with a 0: the shuffles need every lane. */
    int prefix = warp_scan(i < n ? in[i] : 0);
    if (lane == WARP - 1)
        warp_totals[warp] = prefix;
    __syncthreads(); /* read after write: a warp needs the totals of those before it */

    for (int earlier = 0; earlier < warp; earlier++)
        prefix += warp_totals[earlier];
    if (i < n)
        out[i] = prefix;
    if (threadIdx.x == THREADS - 1)
        totals[blockIdx.x] = prefix;
}

/* Adds to each tile the sum of all the tiles before it, given the scan of their totals. */
__global__ void add_earlier_kernel(int *out, const int *scanned_totals, size_t n) {
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += scanned_totals[blockIdx.x - 1];
}

/* out[i] = in[0] + ... + in[i]. `work` has room for n + 1024 ints. */
extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    if (n == 0)
        return cudaSuccess;
    unsigned tiles = blocks_for(n, THREADS);
    scan_tiles_kernel<<<tiles, THREADS>>>(in, out, work, n);
    if (tiles > 1) {
        /* The tiles' totals are the same problem, THREADS times smaller. */
        cudaError_t status = prefix_sums(work, work, work + tiles, tiles);
        if (status != cudaSuccess)
            return status;
        add_earlier_kernel<<<tiles, THREADS>>>(out, work, n);
    }
    return cudaGetLastError();
}
