/* Launches 1024 threads whatever the row's length. The spare ones only attend the barriers, of
 * which a step has two, around a copy from one tile back to the other. */
#include <cuda_runtime.h>

#define MAX_LENGTH 1024

__global__ void diffuse_row(const float *in, float *out, int length, int steps) {
    __shared__ float current[MAX_LENGTH], next[MAX_LENGTH];
    int i = threadIdx.x;
    size_t at = (size_t)blockIdx.x * length + i;
    if (i < length)
        current[i] = in[at];
    __syncthreads();
    for (int step = 0; step < steps; step++) {
        if (i < length) {
            float left = i == 0 ? 0.0f : current[i - 1];
            float right = i == length - 1 ? 0.0f : current[i + 1];
            next[i] = (left + 2 * current[i] + right) / 4;
        }
        __syncthreads();
        if (i < length)
            current[i] = next[i];
        __syncthreads();
    }
    if (i < length)
        out[at] = current[i];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows > 0)
        diffuse_row<<<rows, MAX_LENGTH>>>(in, out, length, steps);
    return cudaGetLastError();
}
