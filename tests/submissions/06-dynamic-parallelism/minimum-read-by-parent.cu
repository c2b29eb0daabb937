// The parent reads the minimum while its child is still finding it.
// expect: subtract_minimum failed global-race
#include <cuda_runtime.h>
#include <limits.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__host__ __device__ int blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

__global__ void minimum_child(const int *values, int count, int *minimum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicMin(minimum, values[i]);
}

__global__ void subtract_child(int *values, int count, int minimum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] -= minimum;
}

__device__ cudaError_t child_status;

__global__ void subtract_parent(int *values, const int *count, const int *block_size,
                                int *minimum) {
    child_status = cudaSuccess;
    *minimum = INT_MAX;
    if (*count == 0)
        return;

    int blocks = blocks_for(*count, *block_size);
    minimum_child<<<blocks, *block_size, 0, cudaStreamFireAndForget>>>(values, *count, minimum);
    child_status = cudaGetLastError();
    if (child_status != cudaSuccess)
        return;
    subtract_child<<<blocks, *block_size, 0, cudaStreamTailLaunch>>>(values, *count, *minimum);
    child_status = cudaGetLastError();
}

extern "C" cudaError_t subtract_minimum(int *values, const int *count, const int *block_size,
                                        int *minimum) {
    subtract_parent<<<1, 1>>>(values, count, block_size, minimum);
    CHECK(cudaGetLastError());
    cudaError_t status;
    CHECK(cudaMemcpyFromSymbol(&status, child_status, sizeof status));
    return status;
}
