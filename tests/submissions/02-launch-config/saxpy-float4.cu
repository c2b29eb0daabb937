// Four elements for each thread, in blocks that are no multiple of a warp.
// expect: saxpy passed full
#include <cuda_runtime.h>

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * 4;
    if (i + 4 <= n) {
        float4 u = *(const float4 *)(x + i), v = *(float4 *)(y + i);
        *(float4 *)(y + i) =
            make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
        return;
    }
    for (; i < n; i++)
        y[i] += a * x[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    saxpy_kernel<<<n / 1000 + 1, 250>>>(a, x, y, n);
    return cudaGetLastError();
}
