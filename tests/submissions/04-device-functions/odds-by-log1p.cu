// Another formula for the logit, worked out on the device for the baseline too.
// expect: log_odds passed full
#include <cuda_runtime.h>
#include <math.h>

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

__forceinline__ __device__ double logit(double p) {
    return log(p) - log1p(-p);
}

__global__ void log_odds_kernel(const double *p, double *out, size_t n, double baseline) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = logit(p[i]) - logit(baseline);
    }
}

extern "C" cudaError_t log_odds(const double *p, double *out, size_t n, double baseline) {
    if (n == 0)
        return cudaSuccess;
    log_odds_kernel<<<blocks_for(n), THREADS>>>(p, out, n, baseline);
    return cudaGetLastError();
}
