// Returns while the lines are still in the device's buffer.
// expect: report_negatives failed broken-rule
#include <cuda_runtime.h>
#include <stdio.h>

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

__global__ void report_kernel(const float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] < 0.0f)
        printf("negative at %d\n", i);
}

extern "C" cudaError_t report_negatives(const float *values, int n) {
    if (n == 0)
        return cudaSuccess;
    report_kernel<<<blocks_for(n), THREADS>>>(values, n);
    CHECK(cudaGetLastError());
    return cudaSuccess;
}
