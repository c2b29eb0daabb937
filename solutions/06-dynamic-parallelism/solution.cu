/* Lab 06: dynamic parallelism. Kernels launch kernels, sized from data that the host never sees.
 * Every pointer here is a device pointer. Built with -rdc=true. */
#include <cuda_runtime.h>
#include <limits.h>

/* Makes a CUDA call and, if it fails, returns its error from the enclosing function. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__host__ __device__ int blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

enum {
    THREADS = 256
};

/* ---- Part 1: a child grid for each row. */

__global__ void scale_child(float *row, int length, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length)
        row[i] *= factor;
}

__global__ void scale_parent(float *values, const int *offsets, const float *factors, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    int length = offsets[r + 1] - offsets[r];
    if (length > 0) /* a launch of no blocks is an error on the device too */
        scale_child<<<blocks_for(length, THREADS), THREADS>>>(values + offsets[r], length,
                                                              factors[r]);
}

/* values[offsets[r] .. offsets[r + 1]) *= factors[r]. Rows may be empty; rows is at most 1024. */
extern "C" cudaError_t scale_rows(float *values, const int *offsets, const float *factors,
                                  int rows) {
    if (rows == 0)
        return cudaSuccess;
    scale_parent<<<blocks_for(rows, THREADS), THREADS>>>(values, offsets, factors, rows);
    return cudaGetLastError();
}

/* ---- Part 2: few children, and none that waits for another. */

__global__ void ramp_child(float *row, int length, float start, float step) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < length)
        row[k] = start + k * step;
}

/* A row that would not fill one block is not worth a launch. */
enum {
    LONGEST_INLINE_ROW = 256
};

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    float *row = values + offsets[r];
    int length = offsets[r + 1] - offsets[r];
    float start = starts[r], step = steps[r];
    if (length <= LONGEST_INLINE_ROW) {
        for (int k = 0; k < length; k++)
            row[k] = start + k * step;
    } else {
        /* In the default stream, the children of one block would run one after another. */
        ramp_child<<<blocks_for(length, THREADS), THREADS, 0, cudaStreamFireAndForget>>>(
            row, length, start, step);
    }
}

/* values[offsets[r] + k] = starts[r] + k * steps[r], for each k in row r. Rows are as in part 1. */
extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<blocks_for(rows, THREADS), THREADS>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}

/* ---- Part 3: a child that needs another's result, and launches that fail. */

/* Lowers *minimum to the least of the values. */
__global__ void minimum_child(const int *values, int count, int *minimum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicMin(minimum, values[i]);
}

/* It takes an address because the minimum is not yet known when the parent launches it. */
__global__ void subtract_child(int *values, int count, const int *minimum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] -= *minimum;
}

/* The host is never told that a child's launch was refused, so the parent leaves word here. */
__device__ cudaError_t child_status;

/* Runs as one thread. */
__global__ void subtract_parent(int *values, const int *count, const int *block_size,
                                int *minimum) {
    child_status = cudaSuccess;
    *minimum = INT_MAX; /* a child sees what its launching thread wrote before the launch */
    if (*count == 0)
        return;

    int blocks = blocks_for(*count, *block_size);
    minimum_child<<<blocks, *block_size, 0, cudaStreamFireAndForget>>>(values, *count, minimum);
    child_status = cudaGetLastError();
    if (child_status != cudaSuccess)
        return;
    /* A tail launch starts once this grid and its other children have all finished. */
    subtract_child<<<blocks, *block_size, 0, cudaStreamTailLaunch>>>(values, *count, minimum);
    child_status = cudaGetLastError();
}

/* *minimum = the least of the first *count values (INT_MAX if there are none), and it is taken off
 * each of them. *block_size is positive; if it is too large to launch, this returns an error. */
extern "C" cudaError_t subtract_minimum(int *values, const int *count, const int *block_size,
                                        int *minimum) {
    subtract_parent<<<1, 1>>>(values, count, block_size, minimum);
    CHECK(cudaGetLastError());
    cudaError_t status;
    /* The copy waits for the parent, which is not complete until its children are. */
    CHECK(cudaMemcpyFromSymbol(&status, child_status, sizeof status));
    return status;
}

/* ---- Part 4: recursion with a cut-off. */

/* Sets the height midway between two known ones, and returns its index. */
__device__ int raise_middle(int *heights, const int *bumps, int left, int right) {
    int middle = (left + right) / 2;
    heights[middle] = (heights[left] + heights[right]) / 2 + bumps[middle];
    return middle;
}

/* Sets every height strictly between left and right, in the calling thread. */
__device__ void raise_serially(int *heights, const int *bumps, int left, int right) {
    if (right - left < 2)
        return;
    int middle = raise_middle(heights, bumps, left, right);
    raise_serially(heights, bumps, left, middle);
    raise_serially(heights, bumps, middle, right);
}

/* Bounds both the number of launches and the depth of raise_serially's stack. */
enum {
    LONGEST_SERIAL_SPAN = 512
};

/* Runs as one thread, and has the same effect as raise_serially. */
__global__ void terrain_kernel(int *heights, const int *bumps, int left, int right) {
    if (right - left <= LONGEST_SERIAL_SPAN) {
        raise_serially(heights, bumps, left, right);
        return;
    }
    int middle = raise_middle(heights, bumps, left, right);
    /* Both halves read heights[middle] and neither writes it, so they can run in any order. */
    terrain_kernel<<<1, 1, 0, cudaStreamFireAndForget>>>(heights, bumps, left, middle);
    terrain_kernel<<<1, 1, 0, cudaStreamFireAndForget>>>(heights, bumps, middle, right);
}

/* Given heights[0] and heights[n - 1], sets the heights between them; n is at most 30,011. */
extern "C" cudaError_t build_terrain(int *heights, const int *bumps, int n) {
    terrain_kernel<<<1, 1>>>(heights, bumps, 0, n - 1);
    return cudaGetLastError();
}
