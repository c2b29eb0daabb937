/* No tile: a block writes one row of the output, and gathers it from a column of the input. */
#include <cuda_runtime.h>

__global__ void gather_column(const float *in, float *out, int rows, int columns) {
    const float *source = in + blockIdx.x;
    float *target = out + (size_t)blockIdx.x * rows;
    for (int r = threadIdx.x; r < rows; r += blockDim.x)
        target[r] = source[(size_t)r * columns];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows > 0 && columns > 0)
        gather_column<<<columns, 256>>>(in, out, rows, columns);
    return cudaGetLastError();
}
