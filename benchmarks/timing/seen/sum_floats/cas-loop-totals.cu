/* Blocks add their totals to the result with an atomicCAS loop, and all arrive at about one time.
 */
#include <cuda_runtime.h>

__device__ void add_by_swapping(float *cell, float value) {
    int *bits = (int *)cell;
    int seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __float_as_int(__int_as_float(assumed) + value));
    } while (seen != assumed);
}

__device__ float warp_total(float v) {
    for (int offset = 16; offset > 0; offset /= 2)
        v += __shfl_down_sync(0xffffffff, v, offset);
    return v;
}

__global__ void sum_kernel(const float *in, float *sum, size_t n) {
    __shared__ float per_warp[32];
    float v = 0.0f;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        v += in[i];
    v = warp_total(v);
    if (threadIdx.x % 32 == 0)
        per_warp[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x < 32) {
        v = warp_total(threadIdx.x < blockDim.x / 32 ? per_warp[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0)
            add_by_swapping(sum, v);
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    cudaMemset(sum, 0, sizeof(float));
    size_t blocks = n < 512 * 512 ? (n + 511) / 512 : 512;
    if (n > 0)
        sum_kernel<<<blocks, 512>>>(in, sum, n);
    return cudaGetLastError();
}
