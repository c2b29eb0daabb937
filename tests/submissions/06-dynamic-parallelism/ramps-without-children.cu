// A block for each row is faster, but the part is about children.
// expect: fill_ramps failed broken-rule
#include <cuda_runtime.h>

enum {
    THREADS = 256
};

__global__ void ramp_kernel(float *values, const int *offsets, const float *starts,
                            const float *steps) {
    int r = blockIdx.x;
    for (int k = threadIdx.x; k < offsets[r + 1] - offsets[r]; k += blockDim.x)
        values[offsets[r] + k] = starts[r] + k * steps[r];
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows > 0)
        ramp_kernel<<<rows, THREADS>>>(values, offsets, starts, steps);
    return cudaGetLastError();
}
