// A warp fills each row under 4096; longer rows get a child whose threads store 16 values each.
#include <cuda_runtime.h>

__global__ void child(float *row, int length, float start, float step) {
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < length; k += gridDim.x * blockDim.x)
        row[k] = start + k * step;
}

__global__ void parent(float *values, const int *offsets, const float *starts, const float *steps,
                       int rows) {
    int r = blockIdx.x * blockDim.y + threadIdx.y;
    if (r >= rows)
        return;
    float *row = values + offsets[r], start = starts[r], step = steps[r];
    int length = offsets[r + 1] - offsets[r];
    if (length < 4096) {
        for (int k = threadIdx.x; k < length; k += 32)
            row[k] = start + k * step;
    } else if (threadIdx.x == 0) {
        child<<<length / 4096, 256, 0, cudaStreamFireAndForget>>>(row, length, start, step);
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows)
        parent<<<(rows + 7) / 8, dim3(32, 8)>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
