// The parent lists the long rows, and launches a single 2D child that covers all of them.
#include <cuda_runtime.h>

__device__ int long_rows[1024];

__global__ void fill_listed(float *values, const int *offsets, const float *starts,
                            const float *steps) {
    int r = long_rows[blockIdx.y], begin = offsets[r], length = offsets[r + 1] - begin;
    float start = starts[r], step = steps[r];
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < length; k += gridDim.x * blockDim.x)
        values[begin + k] = start + k * step;
}

__global__ void sort_out(float *values, const int *offsets, const float *starts,
                         const float *steps) {
    __shared__ int listed;
    int r = threadIdx.x, begin = offsets[r], length = offsets[r + 1] - begin;
    if (r == 0)
        listed = 0;
    __syncthreads();
    if (length > 64)
        long_rows[atomicAdd(&listed, 1)] = r;
    else
        for (int k = 0; k < length; k++)
            values[begin + k] = starts[r] + k * steps[r];
    __syncthreads();
    if (r == 0 && listed)
        fill_listed<<<dim3(16, listed), 512>>>(values, offsets, starts, steps);
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows)
        sort_out<<<1, rows>>>(values, offsets, starts, steps);
    return cudaGetLastError();
}
