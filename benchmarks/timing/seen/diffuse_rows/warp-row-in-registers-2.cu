// A warp holds a row in registers, templated on cells per lane, and shuffles only the edges.
#include <cuda_runtime.h>

template <int K>
__global__ void rows_kernel(const float *in, float *out, int rows, int length, int steps) {
    int row = blockIdx.x * 4 + threadIdx.y, lane = threadIdx.x;
    if (row >= rows)
        return;
    size_t base = (size_t)row * length + lane * K;
    int mine = length - lane * K;
    float v[K];
#pragma unroll
    for (int j = 0; j < K; j++)
        v[j] = j < mine ? in[base + j] : 0.0f;
    for (int s = 0; s < steps; s++) {
        float left = __shfl_up_sync(~0u, v[K - 1], 1), edge = __shfl_down_sync(~0u, v[0], 1);
        if (lane == 0)
            left = 0;
        if (lane == 31)
            edge = 0;
#pragma unroll
        for (int j = 0; j < K; j++) {
            float old = v[j], right = j + 1 < K ? v[j + 1] : edge;
            v[j] = j < mine ? 0.25f * (left + 2.0f * old + right) : 0.0f;
            left = old;
        }
    }
#pragma unroll
    for (int j = 0; j < K; j++)
        if (j < mine)
            out[base + j] = v[j];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    auto kernel = length <= 64 ? rows_kernel<2> : length <= 256 ? rows_kernel<8> : rows_kernel<32>;
    kernel<<<(rows + 3) / 4, dim3(32, 4)>>>(in, out, rows, length, steps);
    return cudaGetLastError();
}
