// Prints the right lines from the host.
// expect: report_negatives failed broken-rule
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" cudaError_t report_negatives(const float *values, int n) {
    float *values_h = (float *)malloc(n * sizeof(float));
    cudaMemcpy(values_h, values, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        if (values_h[i] < 0)
            printf("negative at %d\n", i);
    free(values_h);
    return cudaDeviceSynchronize();
}
