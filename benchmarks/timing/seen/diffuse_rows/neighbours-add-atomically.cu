/* Each cell keeps half of its value and gives a quarter to each neighbour with shared atomics. */
#include <cuda_runtime.h>

__global__ void spread_kernel(const float *in, float *out, int length, int steps) {
    extern __shared__ float cells[];
    int i = threadIdx.x;
    size_t index = (size_t)blockIdx.x * length + i;
    float amount = in[index];
    for (int step = 0; step < steps; step++) {
        cells[i] = 0.5f * amount;
        __syncthreads(); /* A cell is set before anything is added to it. */
        if (i > 0)
            atomicAdd(&cells[i - 1], 0.25f * amount);
        if (i < length - 1)
            atomicAdd(&cells[i + 1], 0.25f * amount);
        __syncthreads(); /* Both quarters have arrived. */
        amount = cells[i];
    }
    out[index] = amount;
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    spread_kernel<<<rows, length, length * sizeof(float)>>>(in, out, length, steps);
    return cudaGetLastError();
}
