// Right, with 16 bytes to an access where the shape allows: a thread for each row's totals with no
// tile, a transpose through copies padded to whole tiles, and 4 x 4 squares swapped in registers.

// expect: scale_columns passed full
// expect: running_totals passed full
// expect: transpose passed
// expect: transpose_in_place passed full
#include <cuda_runtime.h>

unsigned blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

__global__ void scale_kernel(const float *in, const float *factors, float *out, int columns) {
    int column = 4 * (blockIdx.y * blockDim.x + threadIdx.x), i = blockIdx.x * columns + column;
    if (columns % 4 != 0) {
        for (int j = 0; j < 4 && column + j < columns; j++)
            out[i + j] = in[i + j] * factors[column + j];
    } else if (column < columns) {
        float4 v = *(const float4 *)&in[i];
        const float *f = &factors[column];
        *(float4 *)&out[i] = make_float4(v.x * f[0], v.y * f[1], v.z * f[2], v.w * f[3]);
    }
}

extern "C" cudaError_t scale_columns(const float *in, const float *factors, float *out, int rows,
                                     int columns) {
    if (rows > 0 && columns > 0)
        scale_kernel<<<dim3(rows, blocks_for(columns, 128)), 32>>>(in, factors, out, columns);
    return cudaGetLastError();
}

__global__ void totals_kernel(const int4 *in, int4 *out, int rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, total = 0;
    for (int i = 8 * row; row < rows && i < 8 * row + 8; i++) {
        int4 v = in[i];
        v.x += total;
        v.y += v.x;
        v.z += v.y;
        total = v.w += v.z;
        out[i] = v;
    }
}

extern "C" cudaError_t running_totals(const int *in, int *out, int rows) {
    if (rows > 0)
        totals_kernel<<<blocks_for(rows, 64), 64>>>((const int4 *)in, (int4 *)out, rows);
    return cudaGetLastError();
}

struct Square {
    float4 rows[4];
};

__device__ Square load_turned(const float *corner, int pitch) {
    float4 a = *(const float4 *)corner, b = *(const float4 *)(corner + pitch);
    float4 c = *(const float4 *)(corner + 2 * pitch), d = *(const float4 *)(corner + 3 * pitch);
    return {
        {{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}, {a.w, b.w, c.w, d.w}}};
}

__device__ void store(Square square, float *corner, int pitch) {
    for (int y = 0; y < 4; y++)
        ((float4 *)corner)[y * (pitch / 4)] = square.rows[y];
}

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    int x = blockIdx.x * 32 + 4 * threadIdx.x, y = blockIdx.y * 32 + 4 * threadIdx.y;
    store(load_turned(in + y * columns + x, columns), out + x * rows + y, rows);
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    dim3 grid(blocks_for(columns, 32), blocks_for(rows, 32));
    int high = 32 * grid.y, wide = 32 * grid.x;
    float *padded;
    cudaMalloc(&padded, 8 * high * wide);
    cudaMemset(padded, 0, 4 * high * wide);
    cudaMemcpy2D(padded, 4 * wide, in, 4 * columns, 4 * columns, rows, cudaMemcpyDefault);
    transpose_kernel<<<grid, dim3(8, 8)>>>(padded, padded + high * wide, high, wide);
    cudaMemcpy2D(out, 4 * rows, padded + high * wide, 4 * high, 4 * rows, columns,
                 cudaMemcpyDefault);
    return cudaFree(padded);
}

__global__ void swap_kernel(float *matrix, int n, int step) {
    int x = step * (blockIdx.x * blockDim.x + threadIdx.x), y = step * blockIdx.y;
    if (x >= n || x < y)
        return;
    float *upper = matrix + y * n + x, *lower = matrix + x * n + y;
    if (step == 1) {
        float kept = *upper;
        *upper = *lower;
        *lower = kept;
    } else {
        Square first = load_turned(upper, n), second = load_turned(lower, n);
        store(first, lower, n);
        store(second, upper, n);
    }
}

extern "C" cudaError_t transpose_in_place(float *matrix, int n) {
    int step = n % 4 ? 1 : 4;
    if (n > 0)
        swap_kernel<<<dim3(blocks_for(n / step, 32), n / step), 32>>>(matrix, n, step);
    return cudaGetLastError();
}
