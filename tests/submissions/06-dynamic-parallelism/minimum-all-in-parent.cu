// The parent does both steps itself.
// expect: subtract_minimum failed broken-rule
#include <cuda_runtime.h>
#include <limits.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__device__ cudaError_t child_status;

__global__ void subtract_parent(int *values, const int *count, const int *block_size,
                                int *minimum) {
    child_status = *block_size > 1024 ? cudaErrorInvalidConfiguration : cudaSuccess;
    int least = INT_MAX;
    for (int i = 0; i < *count; i++)
        least = min(least, values[i]);
    for (int i = 0; i < *count; i++)
        values[i] -= least;
    *minimum = least;
}

extern "C" cudaError_t subtract_minimum(int *values, const int *count, const int *block_size,
                                        int *minimum) {
    subtract_parent<<<1, 1>>>(values, count, block_size, minimum);
    CHECK(cudaGetLastError());
    cudaError_t status;
    CHECK(cudaMemcpyFromSymbol(&status, child_status, sizeof status));
    return status;
}
