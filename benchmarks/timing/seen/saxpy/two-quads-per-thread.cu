// Each thread loads two float4s of each array before it stores; the last block goes scalar.
#include <cuda_runtime.h>

constexpr int BLOCK = 128, SPAN = BLOCK * 8;

__device__ float4 axpy(float a, float4 x, float4 y) {
    return {a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w};
}

__global__ void kernel(float a, const float *__restrict__ x, float *__restrict__ y, size_t n) {
    size_t base = (size_t)blockIdx.x * SPAN;
    if (base + SPAN <= n) {
        auto xs = reinterpret_cast<const float4 *>(x + base) + threadIdx.x;
        auto ys = reinterpret_cast<float4 *>(y + base) + threadIdx.x;
        float4 x0 = xs[0], x1 = xs[BLOCK], y0 = ys[0], y1 = ys[BLOCK];
        ys[0] = axpy(a, x0, y0);
        ys[BLOCK] = axpy(a, x1, y1);
    } else {
        for (size_t i = base + threadIdx.x; i < n; i += BLOCK)
            y[i] += a * x[i];
    }
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n)
        kernel<<<(n + SPAN - 1) / SPAN, BLOCK>>>(a, x, y, n);
    return cudaGetLastError();
}
