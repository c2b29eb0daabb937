/* Each thread turns a 4 x 4 square in registers, and the squares change places through a swizzled
 * 64 x 64 tile, all in float4s. Awkward sizes take a plain kernel. */
#include <cuda_runtime.h>

__global__ void __launch_bounds__(256)
    turn_quads(const float4 *__restrict__ in, float4 *__restrict__ out, int quad_rows,
               int quad_columns) {
    __shared__ float4 tile[4][16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    if (row < quad_rows && column < quad_columns) {
        const float4 *p = in + (size_t)row * 4 * quad_columns + column;
        float4 a = p[0], b = p[quad_columns], c = p[2 * quad_columns], d = p[3 * quad_columns];
        tile[0][x][x ^ y] = make_float4(a.x, b.x, c.x, d.x);
        tile[1][x][x ^ y] = make_float4(a.y, b.y, c.y, d.y);
        tile[2][x][x ^ y] = make_float4(a.z, b.z, c.z, d.z);
        tile[3][x][x ^ y] = make_float4(a.w, b.w, c.w, d.w);
    }
    __syncthreads();
    row = blockIdx.y * 16 + x, column = blockIdx.x * 16 + y;
    if (row < quad_rows && column < quad_columns)
        for (int j = 0; j < 4; j++)
            out[((size_t)column * 4 + j) * quad_rows + row] = tile[j][y][x ^ y];
}

__global__ void turn_plainly(const float *in, float *out, int rows, int columns) {
    size_t i = (size_t)blockIdx.x * 256 + threadIdx.x;
    if (i < (size_t)rows * columns)
        out[i] = in[i % rows * columns + i / rows];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    if ((rows | columns) % 4 == 0 && ((size_t)in | (size_t)out) % 16 == 0)
        turn_quads<<<dim3((columns + 63) / 64, (rows + 63) / 64), dim3(16, 16)>>>(
            (const float4 *)in, (float4 *)out, rows / 4, columns / 4);
    else
        turn_plainly<<<((size_t)rows * columns + 255) / 256, 256>>>(in, out, rows, columns);
    return cudaGetLastError();
}
