// Launches 1024 threads whatever the length, so idle warps meet both barriers of every step.
#include <cuda_runtime.h>

__global__ void diffuse(const float *in, float *out, int length, int steps) {
    __shared__ float row[1026];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * length + t;
    row[t + 1] = t < length ? in[i] : 0.0f;
    if (t == 0)
        row[0] = row[1025] = 0.0f;
    __syncthreads();
    for (int s = 0; s < steps; s++) {
        float v = 0.0f;
        if (t < length)
            v = (row[t] + 2.0f * row[t + 1] + row[t + 2]) / 4.0f;
        __syncthreads();
        if (t < length)
            row[t + 1] = v;
        __syncthreads();
    }
    if (t < length)
        out[i] = row[t + 1];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows > 0)
        diffuse<<<rows, 1024>>>(in, out, length, steps);
    return cudaGetLastError();
}
