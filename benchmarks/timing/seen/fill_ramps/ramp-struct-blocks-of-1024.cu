/* A thread for each row; a row of over 2048 goes to a fire-and-forget child with blocks of 1024. */
#include <cuda_runtime.h>

constexpr int PARENT_BLOCK = 128, CHILD_BLOCK = 1024, SERIAL_LIMIT = 2048;

struct Ramp {
    float *row;
    int length;
    float start, step;

    __device__ void set(int k) const {
        row[k] = start + k * step;
    }
};

__global__ void ramp_child(Ramp ramp) {
    int k = blockIdx.x * CHILD_BLOCK + threadIdx.x;
    if (k < ramp.length)
        ramp.set(k);
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int r = blockIdx.x * PARENT_BLOCK + threadIdx.x;
    if (r >= rows)
        return;
    Ramp ramp = {values + offsets[r], offsets[r + 1] - offsets[r], starts[r], steps[r]};
    if (ramp.length > SERIAL_LIMIT) {
        int blocks = (ramp.length + CHILD_BLOCK - 1) / CHILD_BLOCK;
        ramp_child<<<blocks, CHILD_BLOCK, 0, cudaStreamFireAndForget>>>(ramp);
        return;
    }
    for (int k = 0; k < ramp.length; k++)
        ramp.set(k);
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<(rows + PARENT_BLOCK - 1) / PARENT_BLOCK, PARENT_BLOCK>>>(values, offsets, starts,
                                                                            steps, rows);
    return cudaGetLastError();
}
