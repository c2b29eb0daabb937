/* Cuts each long row into pieces, and gives every piece a child of one block: about a thousand
 * launches where 128 would do. */
#include <cuda_runtime.h>

__global__ void fill_piece(float *row, int from, int to, float start, float step) {
    for (int k = from + threadIdx.x; k < to; k += blockDim.x)
        row[k] = start + k * step;
}

__global__ void cut_rows(float *values, const int *offsets, const float *starts, const float *steps,
                         int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    float *row = values + offsets[r];
    int length = offsets[r + 1] - offsets[r];
    if (length <= 64) {
        for (int k = 0; k < length; k++)
            row[k] = starts[r] + k * steps[r];
        return;
    }
    /* At most 900 whole pieces and a remainder for each row: under the 2048 that may be pending. */
    int piece = max(16384, offsets[rows] / 900 + 1);
    for (int from = 0; from < length; from += piece)
        fill_piece<<<1, 1024, 0, cudaStreamFireAndForget>>>(row, from, min(from + piece, length),
                                                            starts[r], steps[r]);
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    cut_rows<<<(rows + 63) / 64, 64>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
