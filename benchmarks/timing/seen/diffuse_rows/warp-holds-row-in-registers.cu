/* A warp keeps a row in registers, a run of cells in each lane, and trades the ends of the runs by
 * shuffle. It needs no shared memory and no barrier. */
#include <cuda_runtime.h>

template <int RUN>
__global__ void relax(const float *__restrict__ in, float *__restrict__ out, int rows, int length,
                      int steps) {
    int row = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
    if (row >= rows)
        return;
    size_t at = (size_t)row * length + lane * RUN;
    int live = length - lane * RUN;
    float v[RUN];
#pragma unroll
    for (int k = 0; k < RUN; k++)
        v[k] = k < live ? in[at + k] : 0.0f;
    for (int s = 0; s < steps; s++) {
        float left = __shfl_up_sync(~0u, v[RUN - 1], 1), beyond = __shfl_down_sync(~0u, v[0], 1);
        if (lane == 0)
            left = 0.0f;
        if (lane == 31)
            beyond = 0.0f;
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            float old = v[k], right = k + 1 < RUN ? v[k + 1] : beyond;
            v[k] = k < live ? 0.25f * (left + 2.0f * old + right) : 0.0f;
            left = old;
        }
    }
#pragma unroll
    for (int k = 0; k < RUN; k++)
        if (k < live)
            out[at + k] = v[k];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    dim3 grid((rows + 3) / 4), block(32, 4);
    if (length <= 64)
        relax<2><<<grid, block>>>(in, out, rows, length, steps);
    else if (length <= 256)
        relax<8><<<grid, block>>>(in, out, rows, length, steps);
    else
        relax<32><<<grid, block>>>(in, out, rows, length, steps);
    return cudaGetLastError();
}
