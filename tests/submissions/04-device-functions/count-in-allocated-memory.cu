// Counts in memory from cudaMalloc, where the part asks for a __device__ variable.
// expect: count_inside failed broken-rule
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

__global__ void count_inside_kernel(const int *x, const int *y, size_t n, int radius,
                                    unsigned *count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] * x[i] + y[i] * y[i] <= radius * radius)
        atomicAdd(count, 1u);
}

extern "C" cudaError_t count_inside(const int *x, const int *y, size_t n, int radius,
                                    unsigned *count) {
    unsigned *count_d;
    CHECK(cudaMalloc(&count_d, sizeof *count));
    CHECK(cudaMemset(count_d, 0, sizeof *count));
    if (n > 0) {
        count_inside_kernel<<<blocks_for(n), THREADS>>>(x, y, n, radius, count_d);
        CHECK(cudaGetLastError());
    }
    CHECK(cudaMemcpy(count, count_d, sizeof *count, cudaMemcpyDeviceToHost));
    return cudaFree(count_d);
}
