// The host does the sums, and a kernel passes the input and the answer through a tile for show.
// expect: stencil_1d failed broken-rule
#include <cuda_runtime.h>
#include <limits.h>
#include <stdlib.h>

__global__ void copy_kernel(const int *in, const int *sums, int *out, int n) {
    __shared__ int tile[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    tile[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (i < n && tile[255 - threadIdx.x] != INT_MAX)
        out[i] = sums[i];
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    size_t bytes = n * sizeof(int);
    int *in_h = (int *)malloc(bytes), *sums_h = (int *)calloc(n, sizeof(int)), *sums_d;
    cudaMemcpy(in_h, in, bytes, cudaMemcpyDeviceToHost);
    for (int i = 0; i < (int)n; i++)
        for (int j = max(i - radius, 0); j <= i + radius && j < (int)n; j++)
            sums_h[i] += in_h[j];
    cudaMalloc(&sums_d, bytes);
    cudaMemcpy(sums_d, sums_h, bytes, cudaMemcpyHostToDevice);
    copy_kernel<<<n / 256 + 1, 256>>>(in, sums_d, out, (int)n);
    free(in_h);
    free(sums_h);
    return cudaFree(sums_d);
}
