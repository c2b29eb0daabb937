/* Queues each long row's child as a tail launch, with eight adjacent elements for each thread. */
#include <cuda_runtime.h>

__global__ void ramp_child(float *row, int length, float start, float step) {
    int first = 8 * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int k = first; k < first + 8 && k < length; k++)
        row[k] = start + k * step;
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    int length = offsets[r + 1] - offsets[r];
    float *row = values + offsets[r];
    if (length > 1000)
        ramp_child<<<(length + 1023) / 1024, 128, 0, cudaStreamTailLaunch>>>(row, length, starts[r],
                                                                             steps[r]);
    else
        for (int k = 0; k < length; k++)
            row[k] = starts[r] + k * steps[r];
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<(rows + 255) / 256, 256>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
