// The textbook tile, but thread 0 fetches both halos alone while the block waits.
#include <cuda_runtime.h>

__global__ void stencil(const int *in, int *out, long n, int radius) {
    extern __shared__ int tile[];
    long start = (long)blockIdx.x * blockDim.x, i = start + threadIdx.x;
    tile[radius + threadIdx.x] = i < n ? in[i] : 0;
    if (threadIdx.x == 0)
        for (int k = 0; k < radius; k++) {
            long left = start - radius + k, right = start + blockDim.x + k;
            tile[k] = left >= 0 ? in[left] : 0;
            tile[radius + blockDim.x + k] = right < n ? in[right] : 0;
        }
    __syncthreads();
    if (i >= n)
        return;
    int sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += tile[threadIdx.x + k];
    out[i] = sum;
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    stencil<<<(n + 255) / 256, 256, (256 + 2 * radius) * sizeof(int)>>>(in, out, n, radius);
    return cudaGetLastError();
}
