/* Launches exactly as many threads as the device has cores, 128 for each SM, and lets them loop. */
#include <cuda_runtime.h>

const int CORES_PER_SM = 128;

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t cores = (size_t)gridDim.x * blockDim.x;
    size_t core = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = core; i < n; i += cores)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    int sms = 0;
    cudaError_t status = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    if (status != cudaSuccess)
        return status;
    saxpy_kernel<<<sms, CORES_PER_SM>>>(a, x, y, n);
    return cudaGetLastError();
}
