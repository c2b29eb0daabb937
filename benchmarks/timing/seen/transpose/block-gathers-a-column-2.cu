// No tile: a block writes one row of the output, gathering it from a column of the input.
#include <cuda_runtime.h>

__global__ void gather(const float *in, float *out, int rows, int columns) {
    const float *column = in + blockIdx.x;
    float *row = out + (size_t)blockIdx.x * rows;
    for (int r = threadIdx.x; r < rows; r += blockDim.x)
        row[r] = __ldg(column + (size_t)r * columns);
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    gather<<<columns, 256>>>(in, out, rows, columns);
    return cudaGetLastError();
}
