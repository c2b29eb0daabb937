/* Loads a tile of 256 into shared memory for thread 0 to add up, level by level. */
#include <cuda_runtime.h>

__global__ void sum_kernel(const float *in, float *out, size_t n) {
    __shared__ float tile[256];
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i < n ? in[i] : 0.0f;
    __syncthreads();
    if (threadIdx.x == 0) {
        float total = 0.0f;
        for (int k = 0; k < 256; k++)
            total += tile[k];
        out[blockIdx.x] = total;
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    while (n > 256) {
        size_t blocks = (n + 255) / 256;
        sum_kernel<<<blocks, 256>>>(in, work, n);
        in = work;
        work += blocks;
        n = blocks;
    }
    sum_kernel<<<1, 256>>>(in, sum, n);
    return cudaGetLastError();
}
