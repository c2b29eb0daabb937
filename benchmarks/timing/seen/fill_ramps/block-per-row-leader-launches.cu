/* A block for each row fills a short one itself, and its first thread launches for a long one. */
#include <cuda_runtime.h>

__global__ void ramp_child(float *row, int length, float start, float step) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < length)
        row[k] = start + k * step;
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps) {
    int r = blockIdx.x, length = offsets[r + 1] - offsets[r];
    float *row = values + offsets[r];
    if (length <= 4096) {
        for (int k = threadIdx.x; k < length; k += blockDim.x)
            row[k] = starts[r] + k * steps[r];
    } else if (threadIdx.x == 0) {
        ramp_child<<<(length + 511) / 512, 512>>>(row, length, starts[r], steps[r]);
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<rows, 128>>>(values, offsets, starts, steps);
    return cudaGetLastError();
}
