// Each warp scans 512 inputs with shuffles; a window is the difference of two prefix sums.
#include <cuda_runtime.h>

constexpr int WIDE = 512;

__global__ void windows(const int *in, int *out, long long n, int radius, int core) {
    __shared__ unsigned prefixes[4][WIDE + 1];
    unsigned *p = prefixes[threadIdx.y];
    int lane = threadIdx.x;
    long long base = (blockIdx.x * 4LL + threadIdx.y) * core;
    unsigned v[WIDE / 32], carry = 0;
#pragma unroll
    for (int j = 0; j < WIDE / 32; j++) {
        long long i = base - radius + 32 * j + lane;
        v[j] = i >= 0 && i < n ? in[i] : 0;
    }
    if (lane == 0)
        p[0] = 0;
#pragma unroll
    for (int j = 0; j < WIDE / 32; j++) {
        for (int d = 1; d < 32; d *= 2) {
            unsigned other = __shfl_up_sync(~0u, v[j], d);
            if (lane >= d)
                v[j] += other;
        }
        p[32 * j + lane + 1] = carry + v[j];
        carry += __shfl_sync(~0u, v[j], 31);
    }
    __syncwarp();
    for (int j = lane; j < core && base + j < n; j += 32)
        out[base + j] = p[j + 2 * radius + 1] - p[j];
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    int core = WIDE - 2 * radius;
    if (n)
        windows<<<(n + 4 * core - 1) / (4 * core), dim3(32, 4)>>>(in, out, n, radius, core);
    return cudaGetLastError();
}
