/* A warp keeps a row in registers, a run of it in each lane, and trades the ends of the runs by
 * shuffle. */
#include <cuda_runtime.h>

template <int RUN>
__global__ void kernel(const float *in, float *out, int rows, int length, int steps) {
    int row = blockIdx.x * 4 + threadIdx.y, lane = threadIdx.x, first = lane * RUN;
    if (row >= rows)
        return;
    size_t base = (size_t)row * length + first;
    float v[RUN];
#pragma unroll
    for (int k = 0; k < RUN; k++)
        v[k] = first + k < length ? in[base + k] : 0.0f;
    while (steps--) {
        float left = __shfl_up_sync(~0u, v[RUN - 1], 1), right = __shfl_down_sync(~0u, v[0], 1);
        if (lane == 0)
            left = 0.0f;
        if (lane == 31)
            right = 0.0f;
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            float here = v[k], next = k + 1 < RUN ? v[k + 1] : right;
            v[k] = first + k < length ? (left + 2.0f * here + next) * 0.25f : 0.0f;
            left = here;
        }
    }
#pragma unroll
    for (int k = 0; k < RUN; k++)
        if (first + k < length)
            out[base + k] = v[k];
}
extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    dim3 block(32, 4), grid((rows + 3) / 4);
    if (length <= 256)
        kernel<8><<<grid, block>>>(in, out, rows, length, steps);
    else
        kernel<32><<<grid, block>>>(in, out, rows, length, steps);
    return cudaGetLastError();
}
