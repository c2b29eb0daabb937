/* Long rows are cut into slices of 24,576, each with a one-block fire-and-forget child that loops
 * in double. */
#include <cuda_runtime.h>

constexpr int SLICE = 24576;
__global__ void child(float *row, int from, int to, double start, double step) {
    for (int k = from + threadIdx.x; k < to; k += blockDim.x)
        row[k] = (float)(start + k * step);
}
__global__ void parent(float *values, const int *offsets, const float *starts, const float *steps,
                       int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    float *row = values + offsets[r];
    int length = offsets[r + 1] - offsets[r], k = 0;
    for (; length - k > 64; k += SLICE)
        child<<<1, 512, 0, cudaStreamFireAndForget>>>(row, k, min(k + SLICE, length), starts[r],
                                                      steps[r]);
    for (; k < length; k++)
        row[k] = starts[r] + k * steps[r];
}
extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    parent<<<(rows + 63) / 64, 64>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
