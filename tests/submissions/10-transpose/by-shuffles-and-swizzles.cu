// Right, with no padding anywhere: a flat index, a scan by shuffles, a transpose by shuffles, and
// swizzled tiles in a grid that has only the blocks on and above the diagonal.

// expect: scale_columns passed full
// expect: running_totals passed full
// expect: transpose passed
// expect: transpose_in_place passed full
#include <cuda_runtime.h>

unsigned blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

__global__ void scale_kernel(const float *in, const float *factors, float *out, int count,
                             int columns) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        out[i] = factors[i % columns] * in[i];
}

extern "C" cudaError_t scale_columns(const float *in, const float *factors, float *out, int rows,
                                     int columns) {
    scale_kernel<<<20, 100>>>(in, factors, out, rows * columns, columns);
    return cudaGetLastError();
}

__global__ void totals_kernel(const int *in, int *out) {
    int total = in[blockIdx.x * 32 + threadIdx.x];
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier = __shfl_up_sync(~0u, total, distance);
        total += threadIdx.x >= distance ? earlier : 0;
    }
    out[blockIdx.x * 32 + threadIdx.x] = total;
}

extern "C" cudaError_t running_totals(const int *in, int *out, int rows) {
    if (rows > 0)
        totals_kernel<<<rows, 32>>>(in, out);
    return cudaGetLastError();
}

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    int top = blockIdx.y * 32, left = blockIdx.x * 32, lane = threadIdx.x;
    float held[32];
#pragma unroll
    for (int y = 0; y < 32; y++)
        held[y] =
            top + y < rows && left + lane < columns ? in[(top + y) * columns + left + lane] : 0;
#pragma unroll
    for (int bit = 1; bit < 32; bit *= 2) {
#pragma unroll
        for (int y = 0; y < 32; y++) {
            if (y & bit)
                continue;
            float got = __shfl_xor_sync(~0u, lane & bit ? held[y] : held[y | bit], bit);
            held[y] = lane & bit ? got : held[y];
            held[y | bit] = lane & bit ? held[y | bit] : got;
        }
    }
#pragma unroll
    for (int y = 0; y < 32; y++)
        if (left + y < columns && top + lane < rows)
            out[(left + y) * rows + top + lane] = held[y];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows > 0 && columns > 0)
        transpose_kernel<<<dim3(blocks_for(columns, 32), blocks_for(rows, 32)), 32>>>(in, out, rows,
                                                                                      columns);
    return cudaGetLastError();
}

__global__ void swap_kernel(float *matrix, int n) {
    __shared__ float tiles[2][32][32];
    int x = threadIdx.x, y = threadIdx.y, corner[2] = {(int)blockIdx.x, 0};
    while (corner[0] > corner[1])
        corner[0] -= ++corner[1];
    for (int t = 0; t < 2; t++)
        if (corner[t] * 32 + y < n && corner[!t] * 32 + x < n)
            tiles[t][y][x ^ y] = matrix[(corner[t] * 32 + y) * n + corner[!t] * 32 + x];
    __syncthreads();
    for (int t = 0; t < 2; t++)
        if (corner[t] * 32 + y < n && corner[!t] * 32 + x < n)
            matrix[(corner[t] * 32 + y) * n + corner[!t] * 32 + x] = tiles[!t][x][x ^ y];
}

extern "C" cudaError_t transpose_in_place(float *matrix, int n) {
    unsigned side = blocks_for(n, 32), pairs = side * (side + 1) / 2;
    if (n > 0)
        swap_kernel<<<pairs, dim3(32, 32)>>>(matrix, n);
    return cudaGetLastError();
}
