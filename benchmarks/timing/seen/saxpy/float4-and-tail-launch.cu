/* One float4 for each thread in blocks of 1024, and a second launch for any tail. */
#include <cuda_runtime.h>

__global__ void quads_kernel(float a, const float4 *__restrict__ x, float4 *__restrict__ y,
                             size_t quads) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads)
        return;
    float4 u = x[i], v = y[i];
    y[i] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
}

__global__ void tail_kernel(float a, const float *x, float *y) {
    y[threadIdx.x] += a * x[threadIdx.x];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    size_t quads = n / 4;
    if (quads > 0)
        quads_kernel<<<(quads + 1023) / 1024, 1024>>>(a, (const float4 *)x, (float4 *)y, quads);
    if (n % 4 != 0)
        tail_kernel<<<1, n % 4>>>(a, x + 4 * quads, y + 4 * quads);
    return cudaGetLastError();
}
