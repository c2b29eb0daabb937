// Cuts each long row into segments of 32,768 elements, and launches a child for every segment.
#include <cuda_runtime.h>

const int SEGMENT = 32768;

__global__ void segment(float *row, int from, int to, float start, float step) {
    int k = from + blockIdx.x * blockDim.x + threadIdx.x;
    if (k < to)
        row[k] = start + k * step;
}

__global__ void parent(float *values, const int *offsets, const float *starts, const float *steps,
                       int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    float *row = values + offsets[r];
    int length = offsets[r + 1] - offsets[r];
    if (length <= 256) {
        for (int k = 0; k < length; k++)
            row[k] = starts[r] + k * steps[r];
        return;
    }
    for (int from = 0; from < length; from += SEGMENT) {
        int to = min(length, from + SEGMENT);
        segment<<<(to - from + 255) / 256, 256, 0, cudaStreamFireAndForget>>>(row, from, to,
                                                                              starts[r], steps[r]);
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    parent<<<(rows + 127) / 128, 128>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
