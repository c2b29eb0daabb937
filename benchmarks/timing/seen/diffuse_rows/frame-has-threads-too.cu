/* Two tiles swap roles; the block has threads for the frame's zeros too, where the limit allows. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    extern __shared__ float tiles[];
    const int framed = length + 2;
    float *current = tiles, *next = tiles + framed;
    const size_t row_start = (size_t)blockIdx.x * length;

    for (int c = threadIdx.x; c < framed; c += blockDim.x) {
        bool inside = c >= 1 && c <= length;
        current[c] = inside ? in[row_start + c - 1] : 0.0f;
        next[c] = 0.0f;
    }
    __syncthreads();

    const int c = threadIdx.x + 1;
    for (int step = 0; step < steps; step++) {
        if (c <= length)
            next[c] = 0.25f * current[c - 1] + 0.5f * current[c] + 0.25f * current[c + 1];
        __syncthreads();
        float *spare = current;
        current = next;
        next = spare;
    }
    if (c <= length)
        out[row_start + c - 1] = current[c];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    int threads = length + 2 > 1024 ? 1024 : length + 2;
    diffuse_kernel<<<rows, threads, 2 * (length + 2) * sizeof(float)>>>(in, out, length, steps);
    return cudaGetLastError();
}
