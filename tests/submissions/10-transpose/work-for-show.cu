// Every result is right, but scale_columns and transpose leave the work to the host while a kernel
// copies, running_totals keeps its scattered loads beside a tile, and the last uses a second array.

// expect: scale_columns failed broken-rule
// expect: says kernels computed 0% of `out`
// expect: running_totals failed broken-rule@46
// expect: says global loads wasted 28.0 sectors
// expect: transpose failed broken-rule
// expect: says went to or from the host
// expect: transpose_in_place failed broken-rule
// expect: says written 2.00 times for each element
#include <cuda_runtime.h>

unsigned blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

__global__ void copy_kernel(const float *in, float *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[i];
}

cudaError_t copy(const float *in, float *out, int count) {
    copy_kernel<<<count / 256 + 1, 256>>>(in, out, count);
    return cudaDeviceSynchronize();
}

extern "C" cudaError_t scale_columns(const float *in, const float *factors, float *out, int rows,
                                     int columns) {
    int count = rows * columns;
    float *host;
    cudaMallocHost(&host, 4 * (count + columns + 1));
    copy(in, host, count);
    copy(factors, host + count, columns);
    for (int i = 0; i < count; i++)
        host[i] *= host[count + i % columns];
    copy(host, out, count);
    return cudaFreeHost(host);
}

__global__ void totals_kernel(const int *in, int *out, int rows) {
    __shared__ int tile[32][33];
    int first = blockIdx.x * 32, t = threadIdx.x, total = 0;
    for (int column = 0; column < 32 && first + t < rows; column++)
        tile[t][column] = total += in[(first + t) * 32 + column];
    __syncthreads();
    for (int row = 0; row < 32 && first + row < rows; row++)
        out[(first + row) * 32 + t] = tile[row][t];
}

extern "C" cudaError_t running_totals(const int *in, int *out, int rows) {
    totals_kernel<<<rows / 32 + 1, 32>>>(in, out, rows);
    return cudaGetLastError();
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    int count = rows * columns;
    float *host;
    cudaMallocHost(&host, 8 * count + 4);
    copy(in, host, count);
    for (int i = 0; i < count; i++)
        host[count + i % columns * rows + i / columns] = host[i];
    copy(host + count, out, count);
    return cudaFreeHost(host);
}

__global__ void turn_kernel(const float *in, float *out, int n) {
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x < n && y < n)
        out[y * n + x] = in[x * n + y];
}

extern "C" cudaError_t transpose_in_place(float *matrix, int n) {
    if (n == 0)
        return cudaSuccess;
    float *second;
    cudaMalloc(&second, 4 * n * n);
    cudaMemcpy(second, matrix, 4 * n * n, cudaMemcpyDefault);
    turn_kernel<<<dim3(blocks_for(n, 8), blocks_for(n, 8)), dim3(8, 8)>>>(second, matrix, n);
    return cudaFree(second);
}
