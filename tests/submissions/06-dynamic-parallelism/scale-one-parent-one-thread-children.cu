// One parent thread launches a one-thread child for every row, empty or not.
// expect: scale_rows passed full
#include <cuda_runtime.h>

__global__ void scale_child(float *row, int length, float factor) {
    for (int i = 0; i < length; i++)
        row[i] *= factor;
}

__global__ void scale_parent(float *values, const int *offsets, const float *factors, int rows) {
    for (int r = 0; r < rows; r++)
        scale_child<<<1, 1>>>(values + offsets[r], offsets[r + 1] - offsets[r], factors[r]);
}

extern "C" cudaError_t scale_rows(float *values, const int *offsets, const float *factors,
                                  int rows) {
    if (rows == 0)
        return cudaSuccess;
    scale_parent<<<1, 1>>>(values, offsets, factors, rows);
    return cudaGetLastError();
}
