// A block for each row, in which every thread launches the row's child.
// expect: scale_rows failed wrong-output
#include <cuda_runtime.h>

__host__ __device__ int blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

enum {
    THREADS = 256
};

__global__ void scale_child(float *row, int length, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length)
        row[i] *= factor;
}

__global__ void scale_parent(float *values, const int *offsets, const float *factors, int rows) {
    int r = blockIdx.x;
    if (r >= rows)
        return;
    int length = offsets[r + 1] - offsets[r];
    if (length > 0)
        scale_child<<<blocks_for(length, THREADS), THREADS>>>(values + offsets[r], length,
                                                              factors[r]);
}

extern "C" cudaError_t scale_rows(float *values, const int *offsets, const float *factors,
                                  int rows) {
    if (rows == 0)
        return cudaSuccess;
    scale_parent<<<rows, 2>>>(values, offsets, factors, rows);
    return cudaGetLastError();
}
