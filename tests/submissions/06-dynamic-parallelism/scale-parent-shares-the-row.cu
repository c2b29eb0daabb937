// A block for each row scales the first 1024 elements, and a striding child takes the rest.
// expect: scale_rows passed full
#include <cuda_runtime.h>

__global__ void scale_child(float *row, int length, float factor) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x)
        row[i] *= factor;
}

__global__ void scale_parent(float *values, const int *offsets, const float *factors, int rows) {
    int r = blockIdx.x, length = offsets[r + 1] - offsets[r];
    float *row = values + offsets[r];
    if (threadIdx.x == 0 && length > 1024)
        scale_child<<<8, 96>>>(row + 1024, length - 1024, factors[r]);
    if (threadIdx.x < length)
        row[threadIdx.x] *= factors[r];
}

extern "C" cudaError_t scale_rows(float *values, const int *offsets, const float *factors,
                                  int rows) {
    if (rows == 0)
        return cudaSuccess;
    scale_parent<<<rows, 1024>>>(values, offsets, factors, rows);
    return cudaGetLastError();
}
