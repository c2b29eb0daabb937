/* A host loop launches at most 1024 blocks at a time, and the update is an atomicAdd "to be safe".
 */
#include <cuda_runtime.h>

__global__ void kernel(float a, const float *x, float *y, size_t first, size_t n) {
    size_t i = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&y[i], a * x[i]);
}
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    const size_t chunk = 1024 * 256;
    for (size_t first = 0; first < n; first += chunk) {
        size_t count = n - first < chunk ? n - first : chunk;
        kernel<<<(count + 255) / 256, 256>>>(a, x, y, first, n);
    }
    return cudaGetLastError();
}
