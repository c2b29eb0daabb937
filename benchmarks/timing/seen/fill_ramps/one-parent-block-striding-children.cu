/* One parent block covers all rows; each long row gets 24 blocks that stride over it. */
#include <cuda_runtime.h>

#define CHILD_BLOCKS 24
#define CHILD_THREADS 256
#define LONG_ROW 500

__global__ void ramp_child(float *values, int begin, int end, float start, float step) {
    int stride = gridDim.x * blockDim.x;
    for (int i = begin + blockIdx.x * blockDim.x + threadIdx.x; i < end; i += stride)
        values[i] = start + (i - begin) * step;
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps) {
    int row = threadIdx.x;
    int begin = offsets[row], end = offsets[row + 1];
    if (end - begin < LONG_ROW) {
        for (int i = begin; i < end; i++)
            values[i] = starts[row] + (i - begin) * steps[row];
    } else {
        ramp_child<<<CHILD_BLOCKS, CHILD_THREADS, 0, cudaStreamFireAndForget>>>(
            values, begin, end, starts[row], steps[row]);
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    /* There are at most 1024 rows, so they fit in a block. */
    if (rows > 0)
        ramp_parent<<<1, rows>>>(values, offsets, starts, steps);
    return cudaGetLastError();
}
