/* The parent is a single warp that visits the rows in turn. Its lanes share a short row, and lane 0
 * fires off a child for a long one. */
#include <cuda_runtime.h>

__global__ void ramp(float *row, int length, float start, float step) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < length)
        row[k] = fmaf(k, step, start);
}

__global__ void dispatcher(float *values, const int *offsets, const float *starts,
                           const float *steps, int rows) {
    for (int r = 0; r < rows; r++) {
        float *row = values + offsets[r];
        int length = offsets[r + 1] - offsets[r];
        if (length < 2048) {
            for (int k = threadIdx.x; k < length; k += warpSize)
                row[k] = fmaf(k, steps[r], starts[r]);
        } else if (threadIdx.x == 0) {
            ramp<<<(length + 511) / 512, 512, 0, cudaStreamFireAndForget>>>(row, length, starts[r],
                                                                            steps[r]);
        }
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    dispatcher<<<1, 32>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
