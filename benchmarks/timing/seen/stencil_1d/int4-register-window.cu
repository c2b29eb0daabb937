/* No shared memory: at radius 16 a thread loads nine int4 into registers and stores one.
 * Edges and other radii take a plain loop. */
#include <cuda_runtime.h>

__global__ void kernel(const int *__restrict__ in, int *__restrict__ out, size_t n, int radius,
                       bool fast) {
    size_t i = 4 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
    if (fast && i >= 16 && i + 20 <= n) {
        uint4 v[9];
#pragma unroll
        for (int k = 0; k < 9; k++)
            v[k] = ((const uint4 *)(in + i - 16))[k];
        uint4 s;
        s.x = v[8].x;
#pragma unroll
        for (int k = 0; k < 8; k++)
            s.x += v[k].x + v[k].y + v[k].z + v[k].w;
        s.y = s.x - v[0].x + v[8].y;
        s.z = s.y - v[0].y + v[8].z;
        s.w = s.z - v[0].z + v[8].w;
        *(uint4 *)(out + i) = s;
        return;
    }
    for (size_t j = i; j < i + 4 && j < n; j++) {
        unsigned sum = 0;
        for (int k = -radius; k <= radius; k++)
            if (j + k < n)
                sum += in[j + k];
        out[j] = sum;
    }
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    bool fast = radius == 16 && ((size_t)in | (size_t)out) % 16 == 0;
    kernel<<<(n + 1023) / 1024, 256>>>(in, out, n, radius, fast);
    return cudaGetLastError();
}
