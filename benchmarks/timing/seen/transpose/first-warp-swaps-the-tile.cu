// Loads an unpadded tile, lets the first warp swap it across its diagonal, and stores it by rows.
#include <cuda_runtime.h>

const int T = 32;

__global__ void swap_in_tile(const float *in, float *out, int rows, int columns) {
    __shared__ float square[T][T];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * T + y, column = blockIdx.x * T + x;
    square[y][x] = row < rows && column < columns ? in[(size_t)row * columns + column] : 0.0f;
    __syncthreads();

    if (y == 0) {
        for (int j = 0; j < x; j++) {
            float kept = square[x][j];
            square[x][j] = square[j][x];
            square[j][x] = kept;
        }
    }
    __syncthreads();

    int out_row = blockIdx.x * T + y, out_column = blockIdx.y * T + x;
    if (out_row < columns && out_column < rows)
        out[(size_t)out_row * rows + out_column] = square[y][x];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    dim3 grid((columns + T - 1) / T, (rows + T - 1) / T);
    swap_in_tile<<<grid, dim3(T, T)>>>(in, out, rows, columns);
    return cudaGetLastError();
}
