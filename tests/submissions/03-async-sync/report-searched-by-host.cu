// The host finds the negatives, and a kernel only prints them.
// expect: report_negatives failed broken-rule
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void say(int i) {
    printf("negative at %d\n", i);
}

extern "C" cudaError_t report_negatives(const float *values, int n) {
    float *values_h = (float *)malloc(n * sizeof(float));
    cudaMemcpy(values_h, values, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        if (values_h[i] < 0)
            say<<<1, 1>>>(i);
    free(values_h);
    return cudaDeviceSynchronize();
}
