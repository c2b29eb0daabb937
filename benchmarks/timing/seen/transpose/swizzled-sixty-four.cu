// A 64 x 64 tile with an XOR swizzle and no padding; each thread moves eight elements.
#include <cuda_runtime.h>

__global__ void turn(const float *__restrict__ in, float *__restrict__ out, int rows, int columns) {
    __shared__ float tile[64][64];
    int x = threadIdx.x, r0 = blockIdx.y * 64, c0 = blockIdx.x * 64;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        int y = threadIdx.y + 8 * k;
        if (r0 + y < rows && c0 + x < columns)
            tile[y][x ^ y] = in[(size_t)(r0 + y) * columns + c0 + x];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; k++) {
        int y = threadIdx.y + 8 * k;
        if (c0 + y < columns && r0 + x < rows)
            out[(size_t)(c0 + y) * rows + r0 + x] = tile[x][x ^ y];
    }
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows && columns)
        turn<<<dim3((columns + 63) / 64, (rows + 63) / 64), dim3(64, 8)>>>(in, out, rows, columns);
    return cudaGetLastError();
}
