/* A grid-stride loop over pairs, then shuffles, a shared atomic and one global atomic. */
#include <cuda_runtime.h>

__global__ void sum_kernel(const float *in, float *sum, size_t n) {
    __shared__ float block_total;
    if (threadIdx.x == 0)
        block_total = 0.0f;
    __syncthreads();
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float own = first == 0 && n % 2 == 1 ? in[n - 1] : 0.0f;
    for (size_t i = first; i < n / 2; i += (size_t)gridDim.x * blockDim.x) {
        float2 pair = ((const float2 *)in)[i];
        own += pair.x + pair.y;
    }
    for (int d = 16; d > 0; d /= 2)
        own += __shfl_xor_sync(0xffffffff, own, d);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&block_total, own);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(sum, block_total);
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    cudaMemsetAsync(sum, 0, sizeof(float));
    unsigned blocks = min(n / 2048 + 1, (size_t)264);
    sum_kernel<<<blocks, 1024>>>(in, sum, n);
    return cudaGetLastError();
}
