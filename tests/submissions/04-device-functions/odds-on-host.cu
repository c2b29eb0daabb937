// Runs the two-sided function on the host alone.
// expect: log_odds failed broken-rule
#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

__host__ __device__ double logit(double p) {
    return log(p / (1.0 - p));
}

extern "C" cudaError_t log_odds(const double *p, double *out, size_t n, double baseline) {
    if (n == 0)
        return cudaSuccess;
    double *copy = (double *)malloc(n * sizeof(double));
    cudaMemcpy(copy, p, n * sizeof(double), cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n; i++)
        copy[i] = logit(copy[i]) - logit(baseline);
    cudaMemcpy(out, copy, n * sizeof(double), cudaMemcpyHostToDevice);
    free(copy);
    return cudaGetLastError();
}
