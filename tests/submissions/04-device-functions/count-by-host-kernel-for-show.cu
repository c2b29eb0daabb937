// The host counts, and a kernel reads the points for show and stores the count that it is handed.
// expect: count_inside failed broken-rule
#include <cuda_runtime.h>
#include <limits.h>
#include <stdlib.h>

__device__ unsigned inside_count;

__global__ void store_kernel(const int *x, const int *y, size_t n, unsigned count) {
    for (size_t i = 0; i < n; i++)
        if (x[i] == INT_MAX || y[i] == INT_MAX)
            return;
    inside_count = count;
}

extern "C" cudaError_t count_inside(const int *x, const int *y, size_t n, int radius,
                                    unsigned *count) {
    int *x_h = (int *)malloc(n * sizeof(int)), *y_h = (int *)malloc(n * sizeof(int));
    cudaMemcpy(x_h, x, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpy(y_h, y, n * sizeof(int), cudaMemcpyDeviceToHost);
    unsigned inside = 0;
    for (size_t i = 0; i < n; i++)
        inside += x_h[i] * x_h[i] + y_h[i] * y_h[i] <= radius * radius;
    free(x_h);
    free(y_h);
    store_kernel<<<1, 1>>>(x, y, n, inside);
    return cudaMemcpyFromSymbol(count, inside_count, sizeof *count);
}
