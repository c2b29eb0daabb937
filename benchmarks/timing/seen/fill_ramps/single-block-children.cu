/* Gives each long row a fire-and-forget child of one block, which loops along it. */
#include <cuda_runtime.h>

__global__ void ramp_child(float *row, int length, float start, float step) {
    for (int k = threadIdx.x; k < length; k += blockDim.x)
        row[k] = start + k * step;
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    int length = offsets[r + 1] - offsets[r];
    float *row = values + offsets[r];
    if (length > 64)
        ramp_child<<<1, 512, 0, cudaStreamFireAndForget>>>(row, length, starts[r], steps[r]);
    else
        for (int k = 0; k < length; k++)
            row[k] = starts[r] + k * steps[r];
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<(rows + 63) / 64, 64>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
