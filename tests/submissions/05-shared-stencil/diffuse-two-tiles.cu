// Alternates between two tiles, which needs only one barrier a step.
// expect: diffuse_rows passed
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    __shared__ float tiles[2][1024];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * length + t;
    float value = in[i];
    for (int step = 0; step < steps; step++) {
        float *tile = tiles[step % 2];
        tile[t] = value;
        __syncthreads();
        value =
            0.5f * value + 0.25f * ((t > 0 ? tile[t - 1] : 0) + (t + 1 < length ? tile[t + 1] : 0));
    }
    out[i] = value;
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;

    diffuse_kernel<<<rows, length>>>(in, out, length, steps);
    return cudaGetLastError();
}
