// Swizzled 64 x 64 tiles, eight elements a thread, with streaming cache hints on loads and stores.
#include <cuda_runtime.h>

__global__ void __launch_bounds__(512) turn(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[64][64];
    int x = threadIdx.x, r0 = blockIdx.x * 64, c0 = blockIdx.y * 64;
#pragma unroll
    for (int j = 0; j < 8; j++) {
        int y = threadIdx.y + 8 * j;
        if (r0 + y < rows && c0 + x < columns)
            tile[y][x ^ y] = __ldcs(in + (size_t)(r0 + y) * columns + c0 + x);
    }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 8; j++) {
        int y = threadIdx.y + 8 * j;
        if (c0 + y < columns && r0 + x < rows)
            __stcs(out + (size_t)(c0 + y) * rows + r0 + x, tile[x][x ^ y]);
    }
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    turn<<<dim3((rows + 63) / 64, (columns + 63) / 64), dim3(64, 8)>>>(in, out, rows, columns);
    return cudaGetLastError();
}
