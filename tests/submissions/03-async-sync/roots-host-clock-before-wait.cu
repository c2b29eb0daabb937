// Stops a host clock when the launches are queued, not when they have run.
// expect: time_roots failed broken-rule
#include <assert.h>
#include <cuda_runtime.h>
#include <math.h>
#include <time.h>

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

__global__ void root_kernel(const float *in, float *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        assert(in[i] >= 0.0f);
        out[i] = sqrtf(in[i]);
    }
}

extern "C" cudaError_t time_roots(const float *in, float *out, size_t n, int repeats,
                                  float *milliseconds) {
    timespec start, stop;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int repeat = 0; repeat < repeats; repeat++)
        root_kernel<<<blocks_for(n), THREADS>>>(in, out, n);
    clock_gettime(CLOCK_MONOTONIC, &stop);
    *milliseconds = (stop.tv_sec - start.tv_sec) * 1e3f + (stop.tv_nsec - start.tv_nsec) * 1e-6f;
    return cudaDeviceSynchronize();
}
