/* Every block has 1024 threads whatever the length, and each step copies a second tile back to the
 * first. */
#include <cuda_runtime.h>

__global__ void kernel(const float *in, float *out, int length, int steps) {
    __shared__ float row[1024], updated[1024];
    int i = threadIdx.x;
    if (i < length)
        row[i] = in[(size_t)blockIdx.x * length + i];
    __syncthreads();
    for (int s = 0; s < steps; s++) {
        if (i < length) {
            float left = i > 0 ? row[i - 1] : 0, right = i + 1 < length ? row[i + 1] : 0;
            updated[i] = (left + 2 * row[i] + right) / 4;
        }
        __syncthreads();
        if (i < length)
            row[i] = updated[i];
        __syncthreads();
    }
    if (i < length)
        out[(size_t)blockIdx.x * length + i] = row[i];
}
extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    kernel<<<rows, 1024>>>(in, out, length, steps);
    return cudaGetLastError();
}
