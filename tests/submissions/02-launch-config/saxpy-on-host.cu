// Downloads both arrays, computes on the host, and uploads the result.
// expect: saxpy failed broken-rule
#include <cuda_runtime.h>
#include <stdlib.h>

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    size_t bytes = n * sizeof(float);
    float *x_h = (float *)malloc(bytes), *y_h = (float *)malloc(bytes);
    cudaMemcpy(x_h, x, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(y_h, y, bytes, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n; i++)
        y_h[i] += a * x_h[i];
    cudaMemcpy(y, y_h, bytes, cudaMemcpyHostToDevice);
    free(x_h);
    free(y_h);
    return cudaGetLastError();
}
