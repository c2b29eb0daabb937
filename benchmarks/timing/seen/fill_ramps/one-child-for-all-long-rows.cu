/* A single parent block fills the short rows and lists the long ones. One child grid then takes
 * the whole list, with 24 blocks for each row. */
#include <cuda_runtime.h>

__device__ int long_rows[1024];

__global__ void fill_listed(float *values, const int *offsets, const float *starts,
                            const float *steps) {
    int r = long_rows[blockIdx.y];
    int begin = offsets[r], length = offsets[r + 1] - begin;
    float start = starts[r], step = steps[r];
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < length; k += gridDim.x * blockDim.x)
        values[begin + k] = start + k * step;
}

__global__ void sort_rows(float *values, const int *offsets, const float *starts,
                          const float *steps) {
    __shared__ int listed;
    int r = threadIdx.x;
    if (r == 0)
        listed = 0;
    __syncthreads();
    int begin = offsets[r], length = offsets[r + 1] - begin;
    if (length > 128) {
        long_rows[atomicAdd(&listed, 1)] = r;
    } else {
        float start = starts[r], step = steps[r];
        for (int k = 0; k < length; k++)
            values[begin + k] = start + k * step;
    }
    __syncthreads();
    if (r == 0 && listed > 0)
        fill_listed<<<dim3(24, listed), 256>>>(values, offsets, starts, steps);
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows > 0)
        sort_rows<<<1, rows>>>(values, offsets, starts, steps);
    return cudaGetLastError();
}
