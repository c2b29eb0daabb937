/* The textbook tile, but summed in a double for fear of overflow: a conversion for every term. */
#include <cuda_runtime.h>

__global__ void kernel(const int *in, int *out, size_t n, int radius) {
    extern __shared__ int tile[];
    size_t base = (size_t)blockIdx.x * blockDim.x;
    for (int j = threadIdx.x; j < blockDim.x + 2 * radius; j += blockDim.x) {
        size_t g = base + j - radius;
        tile[j] = g < n ? in[g] : 0;
    }
    __syncthreads();
    double sum = 0;
    for (int k = -radius; k <= radius; k++)
        sum += tile[(int)threadIdx.x + radius + k];
    if (base + threadIdx.x < n)
        out[base + threadIdx.x] = (int)sum;
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    kernel<<<(n + 255) / 256, 256, (256 + 2 * radius) * sizeof(int)>>>(in, out, n, radius);
    return cudaGetLastError();
}
