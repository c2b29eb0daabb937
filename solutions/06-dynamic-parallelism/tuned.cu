/* Lab 06, tuned: `fill_ramps`. Every launch from the device costs time, so this makes only one.
 *
 * The parent fills the short rows and lists the long ones. It then knows how many there are and how
 * long, and launches one child grid with a row of blocks for each.
 *
 * A kernel with no children at all is faster still: docs/timing.md has both times. */
#include <cuda_runtime.h>

enum {
    MOST_ROWS = 1024,
    LONGEST_INLINE_ROW = 256,
    THREADS = 256,
    EACH = 16 /* values for each of the child's threads, so that fewer blocks have to start */
};

struct Ramp {
    float *row;
    int length;
    float start, step;
};

__device__ Ramp long_rows[MOST_ROWS];

__global__ void ramp_child() {
    Ramp ramp = long_rows[blockIdx.y];
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        int k = (blockIdx.x * EACH + i) * THREADS + threadIdx.x;
        if (k < ramp.length)
            ramp.row[k] = ramp.start + k * ramp.step;
    }
}

/* One block, with a thread for each row. */
__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps) {
    __shared__ int long_count, longest;
    int r = threadIdx.x;
    Ramp ramp = {values + offsets[r], offsets[r + 1] - offsets[r], starts[r], steps[r]};
    if (r == 0)
        long_count = longest = 0;
    __syncthreads(); /* the counts are zero before anyone adds to them */

    if (ramp.length > LONGEST_INLINE_ROW) {
        long_rows[atomicAdd(&long_count, 1)] = ramp;
        atomicMax(&longest, ramp.length);
    }
    __syncthreads(); /* the child is sure to see only what came before this barrier */

    if (r == 0 && long_count > 0) {
        dim3 grid((longest + EACH * THREADS - 1) / (EACH * THREADS), long_count);
        ramp_child<<<grid, THREADS, 0, cudaStreamFireAndForget>>>();
    }
    for (int k = 0; ramp.length <= LONGEST_INLINE_ROW && k < ramp.length; k++)
        ramp.row[k] = ramp.start + k * ramp.step;
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<1, rows>>>(values, offsets, starts, steps);
    return cudaGetLastError();
}
