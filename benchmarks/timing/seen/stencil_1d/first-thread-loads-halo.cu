/* Thread 0 alone loads both halos, an element at a time, while the rest of its block waits. */
#include <cuda_runtime.h>

__global__ void kernel(const int *in, int *out, long long n, int radius) {
    extern __shared__ int tile[];
    long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x + radius] = i < n ? in[i] : 0;
    if (threadIdx.x == 0)
        for (int k = 0; k < radius; k++) {
            long long left = i - radius + k, right = i + blockDim.x + k;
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
    kernel<<<(n + 511) / 512, 512, (512 + 2 * radius) * sizeof(int)>>>(in, out, n, radius);
    return cudaGetLastError();
}
