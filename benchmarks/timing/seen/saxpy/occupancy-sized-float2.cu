/* A grid-stride loop over float2, in exactly one wave sized by the occupancy API. */
#include <cuda_runtime.h>

__global__ void kernel(float a, const float *__restrict__ x, float *__restrict__ y, size_t n) {
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = first; i < n / 2; i += (size_t)gridDim.x * blockDim.x) {
        float2 p = ((const float2 *)x)[i], q = ((float2 *)y)[i];
        ((float2 *)y)[i] = make_float2(a * p.x + q.x, a * p.y + q.y);
    }
    if (first == 0 && n % 2)
        y[n - 1] += a * x[n - 1];
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    int sms, per_sm;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, 512, 0);
    kernel<<<sms * per_sm, 512>>>(a, x, y, n);
    return cudaGetLastError();
}
