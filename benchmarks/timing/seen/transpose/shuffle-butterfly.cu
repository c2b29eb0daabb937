// Each warp holds a 32 x 32 tile in registers and turns it with five rounds of shuffles.
#include <cuda_runtime.h>

enum {
    WARPS = 4
};

// Exchanges bit D of the lane number with bit D of the register number.
template <int D> __device__ __forceinline__ void exchange(float (&v)[32]) {
    bool upper = threadIdx.x & D;
#pragma unroll
    for (int r = 0; r < 32; r++) {
        if (r & D)
            continue;
        float got = __shfl_xor_sync(0xffffffff, upper ? v[r] : v[r | D], D);
        v[r] = upper ? got : v[r];
        v[r | D] = upper ? v[r | D] : got;
    }
}

__global__ void butterfly(const float *__restrict__ in, float *__restrict__ out, int rows,
                          int columns) {
    int lane = threadIdx.x;
    int top = (blockIdx.y * WARPS + threadIdx.y) * 32, left = blockIdx.x * 32;
    if (top >= rows)
        return;

    float v[32];
#pragma unroll
    for (int r = 0; r < 32; r++) {
        bool inside = top + r < rows && left + lane < columns;
        v[r] = inside ? in[(size_t)(top + r) * columns + left + lane] : 0.0f;
    }
    exchange<1>(v);
    exchange<2>(v);
    exchange<4>(v);
    exchange<8>(v);
    exchange<16>(v);
#pragma unroll
    for (int c = 0; c < 32; c++)
        if (left + c < columns && top + lane < rows)
            out[(size_t)(left + c) * rows + top + lane] = v[c];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    dim3 grid((columns + 31) / 32, (rows + 32 * WARPS - 1) / (32 * WARPS));
    butterfly<<<grid, dim3(32, WARPS)>>>(in, out, rows, columns);
    return cudaGetLastError();
}
