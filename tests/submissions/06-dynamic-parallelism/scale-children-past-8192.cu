// Only rows of more than 8192 elements get a child, fire-and-forget.
// expect: scale_rows passed full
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
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    int length = offsets[r + 1] - offsets[r];
    if (length > 8192)
        scale_child<<<blocks_for(length, THREADS), THREADS, 0, cudaStreamFireAndForget>>>(
            values + offsets[r], length, factors[r]);
    else
        for (int i = offsets[r]; i < offsets[r + 1]; i++)
            values[i] *= factors[r];
}

extern "C" cudaError_t scale_rows(float *values, const int *offsets, const float *factors,
                                  int rows) {
    if (rows == 0)
        return cudaSuccess;
    scale_parent<<<blocks_for(rows, THREADS), THREADS>>>(values, offsets, factors, rows);
    return cudaGetLastError();
}
