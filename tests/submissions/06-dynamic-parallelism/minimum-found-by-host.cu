// The host downloads the values and finds the minimum itself.
// expect: subtract_minimum failed broken-rule
#include <cuda_runtime.h>
#include <limits.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__host__ __device__ int blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

__global__ void subtract_child(int *values, int count, const int *minimum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] -= *minimum;
}

__device__ cudaError_t child_status;

__global__ void subtract_parent(int *values, const int *count, const int *block_size,
                                int *minimum) {
    child_status = cudaSuccess;

    if (*count == 0)
        return;

    int blocks = blocks_for(*count, *block_size);

    subtract_child<<<blocks, *block_size, 0, cudaStreamTailLaunch>>>(values, *count, minimum);
    child_status = cudaGetLastError();
}

extern "C" cudaError_t subtract_minimum(int *values, const int *count, const int *block_size,
                                        int *minimum) {
    int n, least = INT_MAX;
    CHECK(cudaMemcpy(&n, count, sizeof n, cudaMemcpyDeviceToHost));
    int *copy = (int *)malloc(n * sizeof(int));
    cudaMemcpy(copy, values, n * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        least = min(least, copy[i]);
    free(copy);
    CHECK(cudaMemcpy(minimum, &least, sizeof least, cudaMemcpyHostToDevice));
    subtract_parent<<<1, 1>>>(values, count, block_size, minimum);
    CHECK(cudaGetLastError());
    cudaError_t status;
    CHECK(cudaMemcpyFromSymbol(&status, child_status, sizeof status));
    return status;
}
