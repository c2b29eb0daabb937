/* Packs as many rows as fit into a block of 1024, and tests for the ends of each. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int rows, int length, int steps) {
    __shared__ float tile[1024];
    int x = threadIdx.x, row = blockIdx.x * blockDim.y + threadIdx.y;
    float *own = tile + threadIdx.y * length;
    own[x] = row < rows ? in[(size_t)row * length + x] : 0.0f;
    for (int step = 0; step < steps; step++) {
        __syncthreads();
        float sum = 2.0f * own[x];
        if (x > 0)
            sum += own[x - 1];
        if (x < length - 1)
            sum += own[x + 1];
        __syncthreads();
        own[x] = sum / 4.0f;
    }
    if (row < rows)
        out[(size_t)row * length + x] = own[x];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    int together = 1024 / length;
    diffuse_kernel<<<(rows + together - 1) / together, dim3(length, together)>>>(in, out, rows,
                                                                                 length, steps);
    return cudaGetLastError();
}
