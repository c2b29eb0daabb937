// One thread walks all the rows and launches for the long ones; a flat kernel fills the rest.
#include <cuda_runtime.h>

struct Ramps {
    float *values;
    const int *offsets;
    const float *starts, *steps;
};
constexpr int LONG = 1024;

__global__ void fill_one(Ramps p, int r) {
    int k = blockIdx.x * blockDim.x + threadIdx.x, i = p.offsets[r] + k;
    if (i < p.offsets[r + 1])
        p.values[i] = p.starts[r] + k * p.steps[r];
}

__global__ void dispatch(Ramps p, int rows) {
    for (int r = 0; r < rows; r++) {
        int length = p.offsets[r + 1] - p.offsets[r];
        if (length >= LONG)
            fill_one<<<(length + 1023) / 1024, 1024, 0, cudaStreamFireAndForget>>>(p, r);
    }
}

__global__ void fill_short(Ramps p) {
    int r = blockIdx.x, length = p.offsets[r + 1] - p.offsets[r];
    if (length < LONG)
        for (int k = threadIdx.x; k < length; k += blockDim.x)
            p.values[p.offsets[r] + k] = p.starts[r] + k * p.steps[r];
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows == 0)
        return cudaSuccess;
    Ramps p = {values, offsets, starts, steps};
    fill_short<<<rows, 32>>>(p);
    dispatch<<<1, 1>>>(p, rows);
    return cudaGetLastError();
}
