// A thread for each row does all the work.
// expect: scale_rows failed broken-rule
#include <cuda_runtime.h>

__host__ __device__ int blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

enum {
    THREADS = 256
};

__global__ void scale_parent(float *values, const int *offsets, const float *factors, int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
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
