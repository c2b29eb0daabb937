/* Each warp shuffles 128 values together and adds them to one double with an atomic. */
#include <cuda_runtime.h>

__device__ double total;

__global__ void clear_kernel() {
    total = 0.0;
}

__global__ void sum_kernel(const float *in, size_t n) {
    float own = 0.0f;
    for (int j = 0; j < 4; j++) {
        size_t i = (size_t)blockIdx.x * 1024 + j * 256 + threadIdx.x;
        if (i < n)
            own += in[i];
    }
    for (int d = 16; d > 0; d /= 2)
        own += __shfl_down_sync(0xffffffff, own, d);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&total, (double)own);
}

__global__ void round_kernel(float *sum) {
    *sum = (float)total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    clear_kernel<<<1, 1>>>();
    sum_kernel<<<n / 1024 + 1, 256>>>(in, n);
    round_kernel<<<1, 1>>>(sum);
    return cudaGetLastError();
}
