// Clears and scatters in global memory, so most outputs are written twice.
// expect: unpack_rows failed broken-rule
#include <cuda_runtime.h>

enum {
    ROW_WIDTH = 256
};

__global__ void unpack_kernel(const int *columns, const float *values, float *dense, int entries,
                              float scale) {
    float *row = dense + (size_t)blockIdx.x * ROW_WIDTH;
    int t = threadIdx.x;

    row[t] = 0.0f;
    __syncthreads();

    if (t < entries) {
        size_t entry = (size_t)blockIdx.x * entries + t;
        row[columns[entry]] = scale * values[entry];
    }
}

extern "C" cudaError_t unpack_rows(const int *columns, const float *values, float *dense, int rows,
                                   int entries, float scale) {
    if (rows == 0)
        return cudaSuccess;
    unpack_kernel<<<rows, ROW_WIDTH>>>(columns, values, dense, entries, scale);
    return cudaGetLastError();
}
