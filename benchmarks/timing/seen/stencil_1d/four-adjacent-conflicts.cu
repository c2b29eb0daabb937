/* Each thread sums four adjacent windows from scratch, so its warp reads the tile four words apart.
 */
#include <cuda_runtime.h>

__global__ void kernel(const int *in, int *out, size_t n, int radius) {
    __shared__ int tile[512 + 128];
    size_t base = (size_t)blockIdx.x * 512;
    for (int j = threadIdx.x; j < 512 + 2 * radius; j += blockDim.x) {
        size_t g = base + j - radius;
        tile[j] = g < n ? in[g] : 0;
    }
    __syncthreads();
    for (int j = threadIdx.x * 4; j < threadIdx.x * 4 + 4 && base + j < n; j++) {
        int sum = 0;
        for (int k = 0; k <= 2 * radius; k++)
            sum += tile[j + k];
        out[base + j] = sum;
    }
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    kernel<<<(n + 511) / 512, 128>>>(in, out, n, radius);
    return cudaGetLastError();
}
