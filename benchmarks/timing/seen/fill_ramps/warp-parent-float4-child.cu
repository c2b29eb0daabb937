/* A warp for each row fills a short one together; a long one goes to a fire-and-forget child that
 * stores float4. */
#include <cuda_runtime.h>

__global__ void child(float *row, int length, float start, float step) {
    int head = (16 - (size_t)row % 16) % 16 / 4, quads = (length - head) / 4;
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int q = t; q < quads; q += gridDim.x * blockDim.x) {
        int k = head + 4 * q;
        *(float4 *)(row + k) = make_float4(start + k * step, start + (k + 1) * step,
                                           start + (k + 2) * step, start + (k + 3) * step);
    }
    if (t < head)
        row[t] = start + t * step;
    int k = head + 4 * quads + t;
    if (k < length)
        row[k] = start + k * step;
}
__global__ void parent(float *values, const int *offsets, const float *starts, const float *steps,
                       int rows) {
    int r = blockIdx.x * blockDim.y + threadIdx.y;
    if (r >= rows)
        return;
    float *row = values + offsets[r], start = starts[r], step = steps[r];
    int length = offsets[r + 1] - offsets[r];
    if (length < 4096)
        for (int k = threadIdx.x; k < length; k += 32)
            row[k] = start + k * step;
    else if (threadIdx.x == 0)
        child<<<length / 4096, 256, 0, cudaStreamFireAndForget>>>(row, length, start, step);
}
extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    parent<<<(rows + 7) / 8, dim3(32, 8)>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
