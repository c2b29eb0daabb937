// Turns a padded 32 x 32 tile as it is loaded, with 32 x 16 threads that move two cells each.
#include <cuda_runtime.h>

#define DIM 32
#define HALF 16

__global__ void turn(const float *in, float *out, int rows, int columns) {
    __shared__ float turned[DIM][DIM + 1];
    int tx = threadIdx.x, ty = threadIdx.y;

    int x = blockIdx.x * DIM + tx;
    int y = blockIdx.y * DIM + ty;
    if (x < columns && y < rows)
        turned[tx][ty] = in[(size_t)y * columns + x];
    if (x < columns && y + HALF < rows)
        turned[tx][ty + HALF] = in[(size_t)(y + HALF) * columns + x];
    __syncthreads();

    x = blockIdx.y * DIM + tx;
    y = blockIdx.x * DIM + ty;
    if (x < rows && y < columns)
        out[(size_t)y * rows + x] = turned[ty][tx];
    if (x < rows && y + HALF < columns)
        out[(size_t)(y + HALF) * rows + x] = turned[ty + HALF][tx];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    dim3 grid((columns + DIM - 1) / DIM, (rows + DIM - 1) / DIM);
    turn<<<grid, dim3(DIM, HALF)>>>(in, out, rows, columns);
    return cudaGetLastError();
}
