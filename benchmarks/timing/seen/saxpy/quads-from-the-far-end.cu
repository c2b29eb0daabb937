/* float4 blocks run from the end backwards, where freshly written inputs may still be cached. */
#include <cuda_runtime.h>

constexpr unsigned BLOCK = 512;

__global__ void __launch_bounds__(BLOCK)
    saxpy_kernel(float a, const float *__restrict__ x, float *__restrict__ y, size_t n) {
    size_t quad = (size_t)(gridDim.x - 1 - blockIdx.x) * BLOCK + threadIdx.x;
    if (4 * quad + 4 <= n) {
        float4 u = reinterpret_cast<const float4 *>(x)[quad];
        float4 v = reinterpret_cast<float4 *>(y)[quad];
        reinterpret_cast<float4 *>(y)[quad] =
            make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
    } else {
        /* At most one thread has a partial quad. */
        for (size_t i = 4 * quad; i < n; i++)
            y[i] = a * x[i] + y[i];
    }
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess;
    const size_t per_block = 4 * BLOCK;
    saxpy_kernel<<<(unsigned)((n + per_block - 1) / per_block), BLOCK>>>(a, x, y, n);
    return cudaGetLastError();
}
