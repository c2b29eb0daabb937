// Keeps the row as doubles, and 64 threads copy a scratch tile back over it after each step.
#include <cuda_runtime.h>

__global__ void diffuse(const float *in, float *out, int length, int steps) {
    extern __shared__ double row[];
    double *scratch = row + length;
    size_t base = (size_t)blockIdx.x * length;
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        row[i] = in[base + i];
    for (int s = 0; s < steps; s++) {
        __syncthreads();
        for (int i = threadIdx.x; i < length; i += blockDim.x)
            scratch[i] =
                ((i ? row[i - 1] : 0.0) + 2.0 * row[i] + (i + 1 < length ? row[i + 1] : 0.0)) / 4.0;
        __syncthreads();
        for (int i = threadIdx.x; i < length; i += blockDim.x)
            row[i] = scratch[i];
    }
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        out[base + i] = row[i];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows != 0)
        diffuse<<<rows, 64, 2 * length * sizeof(double)>>>(in, out, length, steps);
    return cudaGetLastError();
}
