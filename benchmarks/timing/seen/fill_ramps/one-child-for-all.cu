/* The parent lists the long rows and fills the short ones; a single 2D child then fills every long
 * row. */
#include <cuda_runtime.h>

__device__ int long_rows[1024];
__global__ void child(float *values, const int *offsets, const float *starts, const float *steps) {
    int r = long_rows[blockIdx.y], length = offsets[r + 1] - offsets[r];
    float *row = values + offsets[r], start = starts[r], step = steps[r];
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < length; k += gridDim.x * blockDim.x)
        row[k] = start + k * step;
}
__global__ void parent(float *values, const int *offsets, const float *starts, const float *steps) {
    __shared__ int listed;
    int r = threadIdx.x, begin = offsets[r], length = offsets[r + 1] - begin;
    if (r == 0)
        listed = 0;
    __syncthreads();
    if (length > 128)
        long_rows[atomicAdd(&listed, 1)] = r;
    else
        for (int k = 0; k < length; k++)
            values[begin + k] = starts[r] + k * steps[r];
    __syncthreads();
    if (r == 0 && listed > 0)
        child<<<dim3(16, listed), 256>>>(values, offsets, starts, steps);
}
extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    parent<<<1, rows>>>(values, offsets, starts, steps);
    return cudaGetLastError();
}
