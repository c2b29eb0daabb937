/* Builds sums of 1, 2, 4, ... neighbours by doubling, and takes one for each bit of the width. */
#include <cuda_runtime.h>

constexpr int THREADS = 256, EACH = 4, TILE = THREADS * EACH;

/* A block loads TILE inputs and makes TILE - 2 * radius outputs. Partial sums may wrap. */
__global__ void stencil_kernel(const int *__restrict__ in, int *__restrict__ out, long long n,
                               int radius) {
    __shared__ unsigned spans[2][TILE];
    const int width = 2 * radius + 1, outputs = TILE - 2 * radius;
    const long long first = (long long)blockIdx.x * outputs;
    unsigned mine[EACH], sum[EACH] = {};
#pragma unroll
    for (int e = 0; e < EACH; e++) {
        long long i = first - radius + e * THREADS + threadIdx.x;
        mine[e] = i >= 0 && i < n ? in[i] : 0;
    }
    int covered = 0;
    for (int span = 1, side = 0; span <= width; span *= 2, side ^= 1) {
#pragma unroll
        for (int e = 0; e < EACH; e++)
            spans[side][e * THREADS + threadIdx.x] = mine[e];
        __syncthreads();
#pragma unroll
        for (int e = 0; e < EACH; e++) {
            int t = e * THREADS + threadIdx.x;
            if ((width & span) && t < outputs)
                sum[e] += spans[side][t + covered];
            if (t + span < TILE)
                mine[e] += spans[side][t + span];
        }
        covered += width & span;
    }
#pragma unroll
    for (int e = 0; e < EACH; e++) {
        int t = e * THREADS + threadIdx.x;
        if (t < outputs && first + t < n)
            out[first + t] = (int)sum[e];
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    size_t outputs = TILE - 2 * radius;
    stencil_kernel<<<(unsigned)((n + outputs - 1) / outputs), THREADS>>>(in, out, n, radius);
    return cudaGetLastError();
}
