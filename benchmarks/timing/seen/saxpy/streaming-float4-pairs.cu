/* Two float4 for each thread, all loaded first, with streaming cache hints; a second kernel does
 * the tail. */
#include <cuda_runtime.h>

__device__ float4 axpy(float a, float4 p, float4 q) {
    return make_float4(fmaf(a, p.x, q.x), fmaf(a, p.y, q.y), fmaf(a, p.z, q.z), fmaf(a, p.w, q.w));
}
__global__ void body(float a, const float4 *x, float4 *y) {
    size_t i = (size_t)blockIdx.x * 256 + threadIdx.x;
    float4 x0 = __ldcs(x + i), x1 = __ldcs(x + i + 128);
    float4 y0 = __ldcs(y + i), y1 = __ldcs(y + i + 128);
    __stcs(y + i, axpy(a, x0, y0));
    __stcs(y + i + 128, axpy(a, x1, y1));
}
__global__ void tail(float a, const float *x, float *y) {
    y[threadIdx.x] += a * x[threadIdx.x];
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    unsigned full = n / 1024, rest = n % 1024;
    if (full)
        body<<<full, 128>>>(a, (const float4 *)x, (float4 *)y);
    if (rest)
        tail<<<1, rest>>>(a, x + (n - rest), y + (n - rest));
    return cudaGetLastError();
}
