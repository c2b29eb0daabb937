// The host assigns to the __device__ variable, which does not reach the device.
// expect: count_inside failed wrong-output
#include <cuda_runtime.h>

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

__device__ unsigned inside_count;

__global__ void count_inside_kernel(const int *x, const int *y, size_t n, int radius) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] * x[i] + y[i] * y[i] <= radius * radius)
        atomicAdd(&inside_count, 1u);
}

extern "C" cudaError_t count_inside(const int *x, const int *y, size_t n, int radius,
                                    unsigned *count) {
    inside_count = 0;
    if (n > 0) {
        count_inside_kernel<<<blocks_for(n), THREADS>>>(x, y, n, radius);
        CHECK(cudaGetLastError());
    }
    return cudaMemcpyFromSymbol(count, inside_count, sizeof *count);
}
