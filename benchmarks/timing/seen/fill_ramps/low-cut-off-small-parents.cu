/* Launches for every row of more than eight, in the default streams of 32-thread parent blocks. */
#include <cuda_runtime.h>

__global__ void ramp_child(float *values, const int *offsets, const float *starts,
                           const float *steps, int r) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (offsets[r] + k < offsets[r + 1])
        values[offsets[r] + k] = starts[r] + k * steps[r];
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    int length = offsets[r + 1] - offsets[r];
    if (length > 8)
        ramp_child<<<(length + 255) / 256, 256>>>(values, offsets, starts, steps, r);
    else
        for (int k = 0; k < length; k++)
            values[offsets[r] + k] = starts[r] + k * steps[r];
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<(rows + 31) / 32, 32>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
