// One launch and no shared memory: a block updates its row in `out`, between barriers.
#include <cuda_runtime.h>

__global__ void relax(const float *in, float *out, int length, int steps) {
    int t = threadIdx.x;
    float *row = out + (size_t)blockIdx.x * length;
    row[t] = in[(size_t)blockIdx.x * length + t];
    while (steps--) {
        __syncthreads();
        float sum = 2 * row[t];
        if (t > 0)
            sum += row[t - 1];
        if (t < length - 1)
            sum += row[t + 1];
        __syncthreads();
        row[t] = sum / 4;
    }
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    relax<<<rows, length>>>(in, out, length, steps);
    return cudaGetLastError();
}
