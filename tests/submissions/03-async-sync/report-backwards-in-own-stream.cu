// One thread goes backwards, prints a heading too, and the host waits only for its stream.
// expect: report_negatives passed full
#include <cuda_runtime.h>
#include <stdio.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__global__ void report(const float *values, int n) {
    printf("searching %d values\n", n);
    while (n--)
        if (values[n] < 0)
            printf("negative at %d\n", n);
}

extern "C" cudaError_t report_negatives(const float *values, int n) {
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    report<<<1, 1, 0, stream>>>(values, n);
    CHECK(cudaStreamSynchronize(stream));
    return cudaStreamDestroy(stream);
}
