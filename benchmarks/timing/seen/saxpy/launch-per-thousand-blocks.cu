// Believes a grid is limited to 1024 blocks, so the host launches once for each slice.
#include <cuda_runtime.h>

__global__ void slice(float a, const float *x, float *y, int count) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < count)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    const size_t most = 1024 * 256;
    for (size_t at = 0; at < n; at += most) {
        int count = n - at < most ? n - at : most;
        slice<<<(count + 255) / 256, 256>>>(a, x + at, y + at, count);
    }
    return cudaGetLastError();
}
