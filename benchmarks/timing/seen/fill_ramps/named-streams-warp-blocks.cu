// Each long row gets a device-side stream of its own, and a child in blocks of only 32 threads.
#include <cuda_runtime.h>

__global__ void ramp(float *row, int length, float start, float step) {
    int k = blockIdx.x * 32 + threadIdx.x;
    if (k < length)
        row[k] = start + k * step;
}

__global__ void parent(float *values, const int *offsets, const float *starts, const float *steps,
                       int rows) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows)
        return;
    int length = offsets[r + 1] - offsets[r];
    if (length > 100) {
        cudaStream_t s;
        cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
        ramp<<<(length + 31) / 32, 32, 0, s>>>(values + offsets[r], length, starts[r], steps[r]);
        cudaStreamDestroy(s);
    } else {
        for (int k = 0; k < length; k++)
            values[offsets[r] + k] = starts[r] + k * steps[r];
    }
}

extern "C" cudaError_t fill_ramps(float *values, const int *offsets, const float *starts,
                                  const float *steps, int rows) {
    if (rows > 0)
        parent<<<(rows + 63) / 64, 64>>>(values, offsets, starts, steps, rows);
    return cudaGetLastError();
}
