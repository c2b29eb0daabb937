// Right, but every row gets a child, and they queue in the default stream.
// expect: fill_ramps passed slow
// expect: says child grids
#include <cuda_runtime.h>

__host__ __device__ int blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

enum {
    THREADS = 256
};

__global__ void ramp_child(float *row, int length, float start, float step) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < length)
        row[k] = start + k * step;
}

enum {
    LONGEST_INLINE_ROW = 0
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
        ramp_child<<<blocks_for(length, THREADS), THREADS>>>(row, length, start, step);
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<blocks_for(rows, THREADS), THREADS>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
