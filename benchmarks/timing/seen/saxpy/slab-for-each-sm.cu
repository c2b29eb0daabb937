// One block of 384 threads for each SM, working through its own contiguous slab.
#include <cuda_runtime.h>

__global__ void slab(float a, const float *x, float *y, size_t n, size_t share) {
    size_t end = min(n, (blockIdx.x + 1) * share);
    for (size_t i = blockIdx.x * share + threadIdx.x; i < end; i += blockDim.x)
        y[i] += a * x[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    int sms = 1;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    slab<<<sms, 384>>>(a, x, y, n, (n + sms - 1) / sms);
    return cudaGetLastError();
}
