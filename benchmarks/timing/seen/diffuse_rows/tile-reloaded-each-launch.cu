/* Launches once for each step, and updates the output in place through a shared tile. */
#include <cuda_runtime.h>

__global__ void step_kernel(float *values, int length) {
    extern __shared__ float framed[];
    int t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * length + t;
    if (t == 0)
        framed[0] = framed[length + 1] = 0.0f;
    framed[t + 1] = values[i];
    __syncthreads();
    values[i] = 0.25f * (framed[t] + 2.0f * framed[t + 1] + framed[t + 2]);
}

__global__ void copy_kernel(const float *in, float *out) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    copy_kernel<<<rows, length>>>(in, out);
    for (int step = 0; step < steps; step++)
        step_kernel<<<rows, length, (length + 2) * sizeof(float)>>>(out, length);
    return cudaGetLastError();
}
