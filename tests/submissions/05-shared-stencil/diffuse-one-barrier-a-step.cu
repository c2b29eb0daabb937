// Write after read: the next step's value can replace one that a neighbour has yet to read.
// expect: diffuse_rows failed shared-race
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    extern __shared__ float framed[];
    size_t i = (size_t)blockIdx.x * length + threadIdx.x;
    int cell = threadIdx.x + 1;

    if (threadIdx.x == 0)
        framed[0] = framed[length + 1] = 0.0f;
    float value = in[i];
    for (int step = 0; step < steps; step++) {
        framed[cell] = value;
        __syncthreads();
        value = 0.25f * (framed[cell - 1] + 2.0f * value + framed[cell + 1]);
    }
    out[i] = value;
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    size_t framed_bytes = (length + 2) * sizeof(float);
    diffuse_kernel<<<rows, length, framed_bytes>>>(in, out, length, steps);
    return cudaGetLastError();
}
