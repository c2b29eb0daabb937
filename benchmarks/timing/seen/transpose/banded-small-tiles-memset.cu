// Clears the output for no reason, then launches once for each band of 256 rows, with 16 x 16
// tiles.
#include <cuda_runtime.h>

__global__ void band(const float *in, float *out, int rows, int columns, int first_row) {
    __shared__ float tile[16][17];
    int r0 = first_row + blockIdx.y * 16, c0 = blockIdx.x * 16, x = threadIdx.x, y = threadIdx.y;
    if (r0 + y < rows && c0 + x < columns)
        tile[y][x] = in[(size_t)(r0 + y) * columns + c0 + x];
    __syncthreads();
    if (c0 + y < columns && r0 + x < rows)
        out[(size_t)(c0 + y) * rows + r0 + x] = tile[x][y];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    cudaMemset(out, 0, sizeof(float) * rows * columns);
    for (int first = 0; first < rows; first += 256) {
        int height = rows - first < 256 ? rows - first : 256;
        dim3 grid((columns + 15) / 16, (height + 15) / 16);
        band<<<grid, dim3(16, 16)>>>(in, out, rows, columns, first);
    }
    return cudaGetLastError();
}
