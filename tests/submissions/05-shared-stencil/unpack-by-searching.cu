// Each thread searches the row's entries in global memory for its own column.
// expect: unpack_rows failed broken-rule
#include <cuda_runtime.h>

enum {
    ROW_WIDTH = 256
};

__global__ void unpack_kernel(const int *columns, const float *values, float *dense, int entries,
                              float scale) {
    float value = 0;
    for (int e = blockIdx.x * entries; e < (blockIdx.x + 1) * entries; e++)
        if (columns[e] == threadIdx.x)
            value = scale * values[e];
    dense[blockIdx.x * ROW_WIDTH + threadIdx.x] = value;
}

extern "C" cudaError_t unpack_rows(const int *columns, const float *values, float *dense, int rows,
                                   int entries, float scale) {
    if (rows == 0)
        return cudaSuccess;
    unpack_kernel<<<rows, ROW_WIDTH>>>(columns, values, dense, entries, scale);
    return cudaGetLastError();
}
