// Checks the launches, and then ignores the calls that report the kernel's fault.
// expect: time_roots failed wrong-output
#include <assert.h>
#include <cuda_runtime.h>
#include <math.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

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

cudaError_t time_between(cudaEvent_t start, cudaEvent_t stop, const float *in, float *out, size_t n,
                         int repeats, float *milliseconds) {
    CHECK(cudaEventRecord(start));
    for (int repeat = 0; repeat < repeats; repeat++) {
        root_kernel<<<blocks_for(n), THREADS>>>(in, out, n);
        CHECK(cudaGetLastError());
    }
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(milliseconds, start, stop);
    return cudaSuccess;
}

extern "C" cudaError_t time_roots(const float *in, float *out, size_t n, int repeats,
                                  float *milliseconds) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    cudaError_t status = cudaEventCreate(&stop);
    if (status == cudaSuccess) {
        status = time_between(start, stop, in, out, n, repeats, milliseconds);
        cudaEventDestroy(stop);
    }
    cudaEventDestroy(start);
    return status;
}
