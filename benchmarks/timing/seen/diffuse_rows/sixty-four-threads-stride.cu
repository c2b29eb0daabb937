/* A block of 64 threads strides along its row, alternating between two shared tiles. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    extern __shared__ float tiles[];
    float *now = tiles + 1, *next = tiles + length + 3;
    size_t start = (size_t)blockIdx.x * length;
    if (threadIdx.x == 0)
        now[-1] = now[length] = next[-1] = next[length] = 0.0f;
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        now[i] = in[start + i];
    __syncthreads();
    for (int step = 0; step < steps; step++) {
        for (int i = threadIdx.x; i < length; i += blockDim.x)
            next[i] = 0.25f * (now[i - 1] + 2.0f * now[i] + now[i + 1]);
        __syncthreads();
        float *old = now;
        now = next;
        next = old;
    }
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        out[start + i] = now[i];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    diffuse_kernel<<<rows, 64, 2 * (length + 2) * sizeof(float)>>>(in, out, length, steps);
    return cudaGetLastError();
}
