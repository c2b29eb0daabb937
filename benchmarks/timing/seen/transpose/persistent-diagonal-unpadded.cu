// A few hundred blocks loop over the tiles in diagonal order; the 32 x 32 tile has no padding.
#include <cuda_runtime.h>

__global__ void turn(const float *in, float *out, int rows, int columns, int down, int across) {
    __shared__ float tile[32][32];
    int x = threadIdx.x;
    for (int t = blockIdx.x; t < down * across; t += gridDim.x) {
        int ty = t % down, tx = (t / down + ty) % across;
        for (int y = threadIdx.y; y < 32; y += blockDim.y)
            if (ty * 32 + y < rows && tx * 32 + x < columns)
                tile[x][y] = in[(ty * 32 + y) * columns + tx * 32 + x];
        __syncthreads();
        for (int y = threadIdx.y; y < 32; y += blockDim.y)
            if (tx * 32 + y < columns && ty * 32 + x < rows)
                out[(tx * 32 + y) * rows + ty * 32 + x] = tile[y][x];
        __syncthreads();
    }
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    int down = (rows + 31) / 32, across = (columns + 31) / 32;
    int blocks = down * across < 600 ? down * across : 600;
    if (blocks)
        turn<<<blocks, dim3(32, 8)>>>(in, out, rows, columns, down, across);
    return cudaGetLastError();
}
