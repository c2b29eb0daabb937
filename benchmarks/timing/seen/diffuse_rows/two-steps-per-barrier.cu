/* Ping-pong tiles, and two steps fused into one five-point pass; ghost cells mirror the row with
 * its sign flipped. */
#include <cuda_runtime.h>

__global__ void kernel(const float *in, float *out, int length, int steps) {
    extern __shared__ float tiles[];
    float *now = tiles + 2, *next = now + length + 4;
    int i = threadIdx.x;
    size_t g = (size_t)blockIdx.x * length + i;
    float v = in[g];
    if (i == 0)
        now[-1] = now[length] = next[-1] = next[length] = 0.0f;
    for (; steps > 0; steps -= 2) {
        now[i] = v;
        if (i == 0)
            now[-2] = -v;
        if (i == length - 1)
            now[length + 1] = -v;
        __syncthreads();
        float near = now[i - 1] + now[i + 1];
        if (steps == 1)
            v = 0.25f * near + 0.5f * v;
        else
            v = 0.0625f * (now[i - 2] + now[i + 2]) + 0.25f * near + 0.375f * v;
        float *old = now;
        now = next;
        next = old;
    }
    out[g] = v;
}
extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    kernel<<<rows, length, 2 * (length + 4) * sizeof(float)>>>(in, out, length, steps);
    return cudaGetLastError();
}
