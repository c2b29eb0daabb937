// Tiny 8 x 8 tiles with a thread for each element: whole sectors, but a great many blocks.
#include <cuda_runtime.h>

#define T 8

__global__ void turn(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[T][T + 1];
    int r = blockIdx.y * T + threadIdx.y, c = blockIdx.x * T + threadIdx.x;
    if (r < rows && c < columns)
        tile[threadIdx.y][threadIdx.x] = in[r * columns + c];
    __syncthreads();
    r = blockIdx.y * T + threadIdx.x;
    c = blockIdx.x * T + threadIdx.y;
    if (r < rows && c < columns)
        out[c * rows + r] = tile[threadIdx.x][threadIdx.y];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    turn<<<dim3((columns + T - 1) / T, (rows + T - 1) / T), dim3(T, T)>>>(in, out, rows, columns);
    return cudaGetLastError();
}
