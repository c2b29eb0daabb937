/* A fixed grid loops over the rows, with the weights written as double literals. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int rows, int length, int steps) {
    __shared__ float tile[2][1026];
    int cell = threadIdx.x + 1;
    if (threadIdx.x == 0)
        tile[0][0] = tile[1][0] = tile[0][length + 1] = tile[1][length + 1] = 0;
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        size_t i = (size_t)row * length + threadIdx.x;
        tile[0][cell] = in[i];
        __syncthreads();
        for (int step = 0; step < steps; step++) {
            const float *now = tile[step % 2];
            tile[1 - step % 2][cell] =
                0.25 * now[cell - 1] + 0.5 * now[cell] + 0.25 * now[cell + 1];
            __syncthreads();
        }
        out[i] = tile[steps % 2][cell];
    }
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    diffuse_kernel<<<min(rows, 2048), length>>>(in, out, rows, length, steps);
    return cudaGetLastError();
}
