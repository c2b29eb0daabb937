// A warp for each row, which needs only __syncwarp.
// expect: unpack_rows passed full
#include <cuda_runtime.h>

enum {
    ROW_WIDTH = 256
};

__global__ void unpack_kernel(const int *columns, const float *values, float *dense, int entries,
                              float scale) {
    __shared__ float row[ROW_WIDTH];
    for (int c = threadIdx.x; c < ROW_WIDTH; c += 32)
        row[c] = 0;
    __syncwarp();
    for (int e = threadIdx.x; e < entries; e += 32)
        row[columns[blockIdx.x * entries + e]] = values[blockIdx.x * entries + e];
    __syncwarp();
    for (int c = threadIdx.x; c < ROW_WIDTH; c += 32)
        dense[blockIdx.x * ROW_WIDTH + c] = row[c] * scale;
}

extern "C" cudaError_t unpack_rows(const int *columns, const float *values, float *dense, int rows,
                                   int entries, float scale) {
    if (rows == 0)
        return cudaSuccess;
    unpack_kernel<<<rows, 32>>>(columns, values, dense, entries, scale);
    return cudaGetLastError();
}
