// Reaches the variable by its address, and adds once for each block.
// expect: count_inside passed full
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
    int inside = __syncthreads_count(i < n && x[i] * x[i] + y[i] * y[i] <= radius * radius);
    if (threadIdx.x == 0)
        atomicAdd(&inside_count, inside);
}

extern "C" cudaError_t count_inside(const int *x, const int *y, size_t n, int radius,
                                    unsigned *count) {
    void *count_d;
    CHECK(cudaGetSymbolAddress(&count_d, inside_count));
    CHECK(cudaMemset(count_d, 0, sizeof *count));
    if (n > 0) {
        count_inside_kernel<<<blocks_for(n), THREADS>>>(x, y, n, radius);
        CHECK(cudaGetLastError());
    }
    return cudaMemcpy(count, count_d, sizeof *count, cudaMemcpyDeviceToHost);
}
