/* Believes that a grid must fit on the device at once, so the host launches one wave of a block
 * for each SM after another. */
#include <algorithm>
#include <cuda_runtime.h>

__global__ void wave(float a, const float *x, float *y, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] += a * x[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    int sms;
    cudaError_t status = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    if (status != cudaSuccess)
        return status;
    size_t capacity = (size_t)sms * 1024;
    for (size_t done = 0; done < n; done += capacity)
        wave<<<sms, 1024>>>(a, x + done, y + done, std::min(capacity, n - done));
    return cudaGetLastError();
}
