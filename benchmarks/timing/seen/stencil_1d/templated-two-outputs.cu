/* A tile with the radius as a template argument at 16; each thread makes two adjacent outputs from
 * one shared sum. */
#include <cuda_runtime.h>

template <int R> __global__ void kernel(const int *in, int *out, size_t n, int any_radius) {
    const int radius = R ? R : any_radius;
    __shared__ __align__(8) unsigned tile[512 + 128];
    size_t base = (size_t)blockIdx.x * 512;
    for (int j = threadIdx.x; j < 512 + 2 * radius; j += 256) {
        size_t g = base + j - radius;
        tile[j] = g < n ? __ldg(in + g) : 0;
    }
    __syncthreads();
    const uint2 *pairs = (const uint2 *)tile + threadIdx.x;
    unsigned sum = 0;
#pragma unroll
    for (int k = 0; k <= radius; k++)
        sum += pairs[k].x + pairs[k].y;
    size_t i = base + 2 * threadIdx.x;
    if (i < n)
        out[i] = sum - pairs[radius].y;
    if (i + 1 < n)
        out[i + 1] = sum - pairs[0].x;
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    unsigned blocks = (n + 511) / 512;
    if (radius == 16)
        kernel<16><<<blocks, 256>>>(in, out, n, radius);
    else
        kernel<0><<<blocks, 256>>>(in, out, n, radius);
    return cudaGetLastError();
}
