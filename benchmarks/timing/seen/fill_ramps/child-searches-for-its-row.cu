/* One child has a thread for every element, and each finds its row by binary search. */
#include <cuda_runtime.h>

__global__ void ramp_child(float *values, const int *offsets, const float *starts,
                           const float *steps, int rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= offsets[rows])
        return;
    int low = 0, high = rows;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (offsets[middle] <= i)
            low = middle;
        else
            high = middle;
    }
    values[i] = starts[low] + (i - offsets[low]) * steps[low];
}

__global__ void ramp_parent(float *values, const int *offsets, const float *starts,
                            const float *steps, int rows) {
    int total = offsets[rows];
    if (total > 0)
        ramp_child<<<(total + 255) / 256, 256>>>(values, offsets, starts, steps, rows);
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    ramp_parent<<<1, 1>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
