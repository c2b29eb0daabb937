/* Each thread keeps its cell in a register and publishes it every step; the tile has no frame. */
#include <cuda_runtime.h>

__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    __shared__ float row[1024];
    const int i = threadIdx.x;
    const size_t at = (size_t)blockIdx.x * length + i;
    float value = in[at];
    while (steps-- > 0) {
        row[i] = value;
        __syncthreads(); /* The whole row is there before anyone reads it. */
        float left = i > 0 ? row[i - 1] : 0.0f;
        float right = i + 1 < length ? row[i + 1] : 0.0f;
        value = (left + 2 * value + right) / 4;
        __syncthreads(); /* Everyone has read before the next step writes. */
    }
    out[at] = value;
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows > 0)
        diffuse_kernel<<<rows, length>>>(in, out, length, steps);
    return cudaGetLastError();
}
