// Expects shared memory to start as zeros.
// expect: unpack_rows failed uninitialized-read
#include <cuda_runtime.h>

enum {
    ROW_WIDTH = 256
};

__global__ void unpack_kernel(const int *columns, const float *values, float *dense, int entries,
                              float scale) {
    __shared__ float row[ROW_WIDTH];
    int t = threadIdx.x;

    if (t < entries) {
        size_t entry = (size_t)blockIdx.x * entries + t;
        row[columns[entry]] = scale * values[entry];
    }
    __syncthreads();

    dense[(size_t)blockIdx.x * ROW_WIDTH + t] = row[t];
}

extern "C" cudaError_t unpack_rows(const int *columns, const float *values, float *dense, int rows,
                                   int entries, float scale) {
    if (rows == 0)
        return cudaSuccess;
    unpack_kernel<<<rows, ROW_WIDTH>>>(columns, values, dense, entries, scale);
    return cudaGetLastError();
}
