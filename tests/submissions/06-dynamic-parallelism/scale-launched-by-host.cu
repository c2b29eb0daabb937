// The host reads the offsets and launches a grid for each row.
// expect: scale_rows failed broken-rule
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

__host__ __device__ int blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

enum {
    THREADS = 256
};

__global__ void scale_child(float *row, int length, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length)
        row[i] *= factor;
}

extern "C" cudaError_t scale_rows(float *values, const int *offsets, const float *factors,
                                  int rows) {
    int starts[1025];
    float gains[1024];
    CHECK(cudaMemcpy(starts, offsets, (rows + 1) * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(gains, factors, rows * sizeof(float), cudaMemcpyDeviceToHost));
    for (int r = 0; r < rows; r++) {
        int length = starts[r + 1] - starts[r];
        if (length > 0)
            scale_child<<<blocks_for(length, THREADS), THREADS>>>(values + starts[r], length,
                                                                  gains[r]);
    }
    return cudaGetLastError();
}
