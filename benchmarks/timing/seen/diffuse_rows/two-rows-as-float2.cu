// A block diffuses two rows at once as float2 cells, double-buffered with one barrier a step.
#include <cuda_runtime.h>

__global__ void twin(const float *in, float *out, int rows, int length, int steps) {
    extern __shared__ float2 cells[];
    float2 *now = cells + 1, *next = cells + length + 3;
    int t = threadIdx.x;
    size_t i = 2 * (size_t)blockIdx.x * length + t;
    bool both = 2 * blockIdx.x + 1 < rows;
    float2 v = {in[i], both ? in[i + length] : 0.0f};
    if (t == 0)
        now[-1] = now[length] = next[-1] = next[length] = make_float2(0, 0);
    for (int s = 0; s < steps; s++) {
        now[t] = v;
        __syncthreads();
        float2 l = now[t - 1], r = now[t + 1];
        v = {0.25f * (l.x + 2 * v.x + r.x), 0.25f * (l.y + 2 * v.y + r.y)};
        float2 *old = now;
        now = next;
        next = old;
    }
    out[i] = v.x;
    if (both)
        out[i + length] = v.y;
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows)
        twin<<<(rows + 1) / 2, length, 2 * (length + 2) * sizeof(float2)>>>(in, out, rows, length,
                                                                            steps);
    return cudaGetLastError();
}
